import { injected, rowsOf } from "../evidence";
import { expect, expectAccessible, test } from "../player/fixtures";
import { DAY, FAULTY_LINE, NO_PRICE, SCRIPT, thrown, uploadMap, visitWith } from "./fixtures";

test("an error's stack is raw until its map comes, then leads to the source, and is raw again without its release", async ({
  page,
  player,
  open,
  server: { admin },
  projectId,
}) => {
  await open(visitWith([thrown(1500)], DAY, "4.2"), { query: "seq=3" });
  const stack = player.details.getByRole("group", { name: "Stack" });
  await expect(stack).toContainText(`a ${SCRIPT}:1:1`);
  await expect(stack).toContainText("playhead release upload DIR --name NAME --url-prefix URL");

  await uploadMap(admin, projectId, "4.2");
  await page.reload();
  const [frames, marked] = [stack.getByRole("button"), stack.locator("[aria-current=location]")];
  await expect(frames).toHaveText(["total src/cart.js:4", "pay src/checkout.js:4"]);
  await expect(marked).toHaveText(FAULTY_LINE);
  await expect(marked).toHaveAttribute("data-line", "4");
  await expect(stack).not.toContainText("playhead release upload");
  await expect(injected(page)).toHaveCount(0);
  await stack.getByText("2 library frames").click();
  await expect(frames.last()).toHaveText("dispatch node_modules/events/index.js:2");
  await expectAccessible(page);
  await frames.nth(1).click();
  await expect(marked).toHaveText("return charge(total(cart.items));");

  const address = page.url();
  await page.goto("/settings/releases");
  await expect(rowsOf(page, "Releases").getByRole("cell")).toHaveText(["4.2", "1", "0", "just now", "Delete 4.2"]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Delete 4.2" }).click();
  await page.getByRole("button", { name: "Delete release" }).click();
  await expect(page.getByText("No releases")).toBeVisible();
  await page.goto(address);
  await expect(stack).toContainText(`a ${SCRIPT}:1:1`);
});

test("a share link gets the original places and no source", async ({ page, player, server: { admin }, projectId }) => {
  await uploadMap(admin, projectId, "4.2");
  const { threadId } = await admin.upload(visitWith([thrown(1500)], DAY, "4.2"), { projectId });
  const { token } = await admin.call("shares.create", { threadId });
  const answer = page.waitForResponse("**/api/recordings.stack");
  await page.goto(`/share?thread=${threadId}&seq=3#token=${token}`);
  await expect(player.details.getByRole("button", { name: "total src/cart.js:4" })).toBeVisible();
  await expect(player.details).toContainText("No source");
  expect(await (await answer).text()).not.toContain("item.price");
});

test("a stack that cannot be read says so, beside what was recorded", async ({ page, player, open }) => {
  await page.route("**/api/recordings.stack", (route) => route.abort());
  await open(visitWith([thrown(1500)], DAY), { query: "seq=3" });
  await expect(player.details).toContainText(/original places could not be read: .*cannot be reached/);
  await expect(player.details).toContainText(`${NO_PRICE} at a (${SCRIPT}:1:1)`);
});
