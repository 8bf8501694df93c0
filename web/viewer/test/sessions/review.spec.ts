import { rowsOf } from "../evidence";
import { Player } from "../player/fixtures";
import { expect, expectAccessible, pageSaying, test, type Visit } from "./fixtures";

/** Two recordings, of which the second starts at 0:03. */
async function browse({ tab, flush }: Visit): Promise<void> {
  const [cart, only] = [pageSaying("Cart"), tab("only")];
  await only.send([...cart.loads(0), cart.isPointedAt(500)]);
  await flush();
  await only.send([cart.says(3000, "Paid"), cart.isPointedAt(4000)]);
  await flush();
}

test("a comment makes the thread, which shows the session", async ({ page, player, signIn, visit }) => {
  const session = visit("commented");
  await browse(session);
  await signIn();
  await page.goto("/threads");
  await expect(page.getByText("No threads in this project yet")).toBeVisible();

  await page.goto(`${session.path}?t=3500`);
  await page.getByRole("textbox", { name: "Reply" }).fill("The total jumps here");
  await page.getByRole("button", { name: "Send reply" }).click();
  await expect(page.getByRole("region", { name: "Discussion" }).getByRole("listitem")).toHaveText([/total jumps/]);
  await expect(player.replay.locator("h1")).toHaveText("Paid");
  const saved = page.waitForRequest("**/api/assets.upload");
  await player.button("Save frame").click();
  expect((await saved).postDataJSON().recordingFrame.atMs, "on its own recording's clock").toBe(500);
  await expect(player.screen.getByText("Saved the frame at 0:03.5.")).toBeVisible();

  await page.getByRole("link", { name: "Threads" }).click();
  await rowsOf(page, "Threads").getByRole("link").click();
  await expect(page.getByRole("list", { name: "Browser tabs" })).toBeVisible();
  await expect(page.getByRole("group", { name: "Recordings" })).toHaveCount(0);
  await page.getByRole("button", { name: /^Go to/ }).click();
  await expect(player.slider).toHaveValue("3500");
});

test("a share link plays the session, and lets its holder change nothing", async ({ page, browser, signIn, visit }) => {
  const session = visit("shared");
  await browse(session);
  await signIn();
  await page.goto(session.path);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Create link" }).click();
  const link = await page.getByRole("textbox", { name: "Share link" }).inputValue();

  const outsider = await (await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] })).newPage();
  const player = new Player(outsider);
  await outsider.goto(link);
  await player.seek(3000);
  await player.button("Copy link to moment").click();
  await outsider.goto(await outsider.evaluate(() => navigator.clipboard.readText()));
  await expect(player.replay.locator("h1")).toHaveText("Paid");
  await expect(outsider.getByText("Shared with you, read-only")).toBeVisible();
  await expect(outsider.getByRole("button", { name: /^(Share|Delete|Send reply|Save frame)$/ })).toHaveCount(0);
  await outsider.context().close();
});

test("a recording leads to its session, which only some may erase", async ({
  page,
  player,
  server,
  projectId,
  signIn,
  visit,
}) => {
  const session = visit("erased");
  await browse(session);
  const { recordings } = await server.admin.call("sessions.get", { projectId, sessionId: session.sessionId });
  await signIn(await server.admin.newKey(projectId, "viewer"));
  await page.goto(`/recordings/${recordings[1].id}`);
  await expect(player.replay.locator("h1")).toHaveText("Paid");
  await page.getByRole("link", { name: "Watch the whole session" }).click();
  await expect(player.slider).toHaveValue("3000");
  await expect(page.getByRole("button", { name: "Delete" })).toHaveCount(0);

  await signIn();
  await page.reload();
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toContainText("2 recordings");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Erase" }).click();
  await expect(page.getByText(/^Erased .*2 recordings/)).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);
  await page.reload();
  await expect(page.getByText("This session is not available")).toBeVisible();
});
