import type { Api } from "@playhead/testing";
import type { Page } from "@playwright/test";
import { randomUUID } from "node:crypto";
import { loseNextAnswer } from "../evidence";
import { expect, test } from "../fixtures";
import { draw, editorOf, save } from "./editor";
import { addImage, button, PAGE_URL, paintedVisit, threadOf } from "./page";
import { fetchAsset, plainImage } from "./pixels";

async function writePoint(page: Page, body: string) {
  await page.getByRole("button", { name: "Open screenshot" }).first().click();
  await button(page, "Annotate").click();
  await draw(page, "Point", [0.5, 0.5]);
  await editorOf(page).getByLabel("Comment").fill(body);
}

const pointsOn = async (api: Api, threadId: string) =>
  ((await threadOf(api, threadId)).context.annotations as { body: string }[]).map(({ body }) => body);

test.beforeEach(({ signIn }) => signIn());

test("a pin has its comment's number, also if another point came while it was being saved", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const white = await plainImage(page, "white");
  /** The stored picture of a point that is the thread's second. */
  async function secondPin(other: "before the page is opened" | "during the upload") {
    const threadId = await admin.newThread(projectId, PAGE_URL);
    const { captureId } = await addImage(admin, threadId, white);
    const { id: replacesAssetId } = await addImage(admin, threadId, white);
    const point = { id: randomUUID(), x: 0.1, y: 0.1, body: "Other" };
    const addOther = () => addImage(admin, threadId, white, { replacesAssetId, point });
    if (other === "before the page is opened") await addOther();
    else await page.route("**/api/assets.upload", (route) => addOther().then(() => route.continue()), { times: 1 });
    await page.goto(`/threads/${threadId}`);
    await writePoint(page, "Mine");
    await save(page);
    expect(await pointsOn(admin, threadId)).toEqual(["Other", "Mine"]);
    const mine = (await threadOf(admin, threadId)).assets.find((asset) => asset.captureId === captureId);
    return Buffer.from(await (await fetchAsset(admin, mine)).arrayBuffer());
  }
  expect((await secondPin("during the upload")).equals(await secondPin("before the page is opened"))).toBe(true);
});

test("an annotation is saved once, through a double click, Cancel and a lost answer", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  await addImage(admin, threadId, await plainImage(page, "white"));
  await page.goto(`/threads/${threadId}`);
  await writePoint(page, "Once");
  const editor = editorOf(page);
  let [sent, release] = [0, () => {}];
  const held = new Promise<void>((resolve) => (release = resolve));
  await loseNextAnswer(page, "assets.upload");
  await page.route("**/api/assets.upload", (route) => (sent++, held.then(() => route.fallback())));

  await button(editor, "Save").dblclick();
  await expect.poll(() => sent).toBe(1);
  for (const name of ["Cancel", "Close"]) await button(editor, name).click({ force: true });
  for (let times = 0; times < 3; times++) await page.keyboard.press("Escape");
  release();
  await expect(editor.getByRole("alert")).toContainText("cannot be reached");
  await expect(editor.getByLabel("Comment")).toHaveValue("Once");
  await save(page);
  expect([sent, await pointsOn(admin, threadId)]).toEqual([2, ["Once"]]);
});

test("a frame is saved once after a lost answer", async ({ page, server: { admin }, projectId }) => {
  const { threadId, recordingId } = await admin.upload(paintedVisit(), { projectId });
  await page.goto(`/recordings/${recordingId}?t=2500`);
  await loseNextAnswer(page, "assets.upload");
  await button(page, "Save frame").click();
  await expect(page.getByText("cannot be reached")).toBeVisible();
  await Promise.all([page.waitForResponse("**/api/assets.upload"), button(page, "Save frame").click()]);
  expect((await threadOf(admin, threadId)).assets).toHaveLength(1);
});

test("a revoked link is not shown again when an older one is revoked", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  await admin.call("shares.create", { threadId });
  await page.goto(`/threads/${threadId}`);
  await button(page, "Share").click();
  await button(page, "Create link").dblclick();
  await expect(page.getByLabel("Share link")).toBeVisible();
  for (const left of [2, 1]) {
    await expect(button(page, "Revoke")).toHaveCount(left);
    await button(page, "Revoke").last().click();
  }
  await expect(page.getByText("None.")).toBeVisible();
  await expect(page.getByLabel("Share link")).toHaveCount(0);
});
