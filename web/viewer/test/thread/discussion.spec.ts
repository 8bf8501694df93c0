import { brokenCheckout, injected, MARKUP } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { addImage, button, PAGE_URL, panel, replayedHeading, threadOf } from "./page";
import { plainImage } from "./pixels";

test("the discussion names who wrote, shows markup as text, and redacts", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  const reporter = await server.admin.newKey(projectId, "uploader", "Browser extension");
  const { threadId } = await reporter.upload(brokenCheckout(), { projectId, body: `${MARKUP}\nSecond line` });
  await signIn(await server.admin.newKey(projectId, "reviewer", "Support <i data-injected>desk</i>"));
  await page.goto(`/threads/${threadId}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  const comments = panel(page, "Discussion").getByRole("listitem");
  await expect(comments).toHaveText([/Browser extension just now.*Second line/s]);

  const reply = page.getByRole("textbox", { name: "Reply" });
  await expect(button(page, "Send reply")).toBeDisabled();
  await reply.fill(MARKUP);
  await button(page, "Send reply").click();
  await expect(comments.nth(1)).toContainText(`Support <i data-injected>desk</i> just now${MARKUP}`);
  await expect(reply).toHaveValue("");

  await reply.pressSequentially("It sent Bearer abcdef0123456789abcdef");
  await reply.press("Control+Enter");
  await expect(comments.nth(2).locator("mark")).toBeVisible();
  await expect(comments.nth(2)).not.toContainText("abcdef");
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);
});

test("a reply that fails keeps its text, and is added once if its answer was lost", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  const threadId = await server.admin.newThread(projectId, PAGE_URL);
  await signIn();
  await page.goto(`/threads/${threadId}`);
  const reply = page.getByRole("textbox", { name: "Reply" });
  await reply.fill("x".repeat(12_001));
  await button(page, "Send reply").click();
  await expect(page.getByRole("alert")).toContainText(/12,?000/);

  await page.route("**/api/threads.reply", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await reply.fill("Only with a coupon");
  await button(page, "Send reply").click();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await button(page, "Send reply").click();
  await expect(reply).toHaveValue("");
  expect((await threadOf(server.admin, threadId)).replies).toMatchObject([{ body: "Only with a coupon" }]);
});

test("a read-only role can read and take the evidence, and is offered no change", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  const { threadId } = await server.admin.upload(brokenCheckout(), { projectId });
  await addImage(server.admin, threadId, await plainImage(page, "blue"), { redaction: "reviewed" });
  await signIn(await server.admin.newKey(projectId, "viewer"));
  await page.goto(`/threads/${threadId}`);
  await expect(replayedHeading(page)).toHaveText("Checkout");
  for (const name of ["Download complete thread bundle", "Copy task for agent", "Copy link to moment"]) {
    await expect(button(page, name)).toBeVisible();
  }
  for (const name of ["Save frame", "Annotate frame", "Share", "Delete", "Send reply"]) {
    await expect(button(page, name)).toHaveCount(0);
  }
  await button(page, "Open screenshot").click();
  await expect(page.getByRole("dialog").getByRole("img")).toHaveJSProperty("naturalWidth", 800);
  await expect(page.getByRole("dialog").getByRole("button")).toHaveAccessibleName("Close");
});
