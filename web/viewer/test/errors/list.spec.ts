import { injected, logged, MARKUP, rowsOf } from "../evidence";
import { CUT, expect, expectAccessible, MINUTE, pageSaying, test } from "../sessions/fixtures";
import { DAY, NO_PRICE, thrown, uploadMap, visitWith } from "./fixtures";

test("errors are listed by the people they reached, with their trend and releases, and open at their moment", async ({
  page,
  player,
  server: { admin },
  projectId,
  signIn,
}) => {
  await Promise.all(["4.1", "4.2"].map((release) => uploadMap(admin, projectId, release)));
  const latest = visitWith([logged(500, "log", "ready"), thrown(1500)], 59.6 * MINUTE, "4.2");
  const noisy = [100, 200, 300, 400].map((atMs) => logged(atMs, "error", MARKUP));
  await Promise.all([
    admin.upload(visitWith([thrown(1200), thrown(1300)], 12 * DAY, "4.1"), { projectId, subjectId: "customer-1" }),
    admin.upload(latest, { projectId, subjectId: "customer-2" }),
    admin.upload(visitWith(noisy, 3 * DAY), { projectId }),
    admin.upload(visitWith([logged(100, "error", "Long gone")], 45 * DAY), { projectId }),
  ]);
  await signIn(await admin.newKey(projectId, "viewer"));
  await page.goto("/");
  await page.getByRole("link", { name: "Errors" }).click();
  const rows = rowsOf(page, "Errors");
  await expect(rows).toContainText([NO_PRICE, MARKUP]);
  const cells = rows.first().getByRole("cell");
  await expect(cells).toHaveText([/src\/cart\.js:4/, "2", "3", "", "12 days ago4.1", "1 hour ago4.2", "Open"]);
  await expect(rows.last().getByRole("cell")).toContainText(["1", "4", "no release", "no release"]);
  await expect(rows.first().getByRole("img")).toHaveAccessibleName(/: (0, ){14}2, (0, ){8}1$/);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);

  await page.getByLabel("Period").selectOption("Last 24 hours");
  await page.reload();
  await expect(rows.getByRole("cell")).toHaveText([/price/, "1", "1", "", /4\.1/, /4\.2/, "Open"]);
  await page.getByLabel("Period").selectOption("All that is stored");
  await expect(rows).toContainText([NO_PRICE, MARKUP, "Long gone"]);

  await rows.getByRole("link", { name: NO_PRICE }).click();
  await expect(page).toHaveURL(new RegExp(`/recordings/${latest.id}`));
  await expect(player.openRow).toContainText(NO_PRICE);
  await expect(player.replay.locator("h1")).toHaveText("Paying");
  await page.goBack();
  await expect(page.getByLabel("Period")).toHaveValue("all");
  await rows.getByRole("link", { name: "3 times" }).click();
  await expect(rowsOf(page, "Recordings")).toHaveText([
    /Console at 0:01\.\d: TypeError/,
    /Console at 0:01\.\d: TypeError/,
  ]);
});

test("an error is resolved and reopened, and is marked when it comes back", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  await admin.upload(visitWith([thrown(100), thrown(200), logged(300, "error", "Other")], DAY), { projectId });
  await signIn(await admin.newKey(projectId, "reviewer"));
  await page.goto("/errors");
  const rows = rowsOf(page, "Errors");
  await rows.first().getByRole("button", { name: "Resolve" }).dblclick({ delay: 200 });
  await expect(rows).toHaveText([/^Other/]);
  await expect(page.getByRole("button", { name: "Undo" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(rows).toHaveCount(2);

  // The first read of this list is from before the change, and is never answered.
  const stale = page.waitForRequest("**/api/errors.list");
  await page.route("**/api/errors.list", () => {}, { times: 1 });
  await page.getByLabel("Status").selectOption("Any status");
  await stale;
  await rows.first().getByRole("button", { name: "Resolve" }).click();
  await expect(rows.locator(".badge")).toHaveText(["Resolved", "Open"]);
  await admin.upload(visitWith([thrown(100)], 0), { projectId });
  await page.getByLabel("Status").selectOption("Came back");
  await page.reload();
  await expect(rows).toHaveText([/price.*Came back/]);
  await expectAccessible(page);

  await page.getByLabel("Status").selectOption("Open");
  await expect(rows).toHaveText([/^Other/]);
  await rows.getByRole("button", { name: "Resolve" }).click();
  await expect(page.getByText("No errors match")).toBeVisible();
  await page.getByLabel("Status").selectOption("Resolved");
  await rows.getByRole("button", { name: "Reopen" }).click();
  await expect(page.getByText("Reopened: Other")).toBeVisible();
  const { items } = await admin.call("errors.list", { projectId });
  expect(items.map(({ status }) => status)).toEqual(["returned", "open"]);
});

test("a session's error opens in the session's player, with its source", async ({
  page,
  player,
  server: { admin },
  projectId,
  signIn,
  visit,
}) => {
  await uploadMap(admin, projectId, "4.2");
  const [session, shop] = [visit("late-error"), pageSaying("Cart")];
  const [tab, cut] = [session.tab("only"), { ...CUT, tags: { release: "4.2" } }];
  await tab.send([...shop.loads(0), logged(100, "log", "ready")], cut);
  await tab.send([...shop.loads(MINUTE), shop.says(MINUTE + 1000, "Paying"), thrown(MINUTE + 2000)], cut);
  await session.flush();
  await signIn();
  await page.goto("/errors");
  await page.getByRole("link", { name: NO_PRICE }).click();
  await expect(page).toHaveURL(new RegExp(session.path));
  await expect(player.openRow).toContainText(NO_PRICE);
  expect(await player.atMs()).toBe(MINUTE + 2000);
  await expect(player.replay.locator("h1")).toHaveText("Paying");
  await expect(player.details.locator("[aria-current=location]")).toContainText("item.price.cents");
});
