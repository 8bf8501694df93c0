import type { Thread } from "@playhead/client";
import { pageEvents, recordingOf } from "@playhead/testing";
import { alterAnswers, rowsOf } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { colourVideo } from "../player/video";
import { addImage, button, PAGE_URL, paintedVisit, panel, statesOf, threadOf, uploadFilmed } from "./page";
import { coloursOf, fetchAsset, plainImage } from "./pixels";

test("each file says who cleared it, and one that is being redacted shows by itself", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await admin.upload(recordingOf(pageEvents("Cart")), { projectId });
  const png = await plainImage(page, "red");
  const boxes = [{ rects: [[0, 0, 0.5, 1]] }];
  const boxed = await addImage(admin, threadId, png, { recordingFrame: { recordingId, atMs: 500 }, boxes });
  for (const redaction of [undefined, "sanitized", "reviewed"]) await addImage(admin, threadId, png, { redaction });
  const tiles = panel(page, "Frames and media").getByRole("listitem");
  // A healthy server is done before the page has loaded.
  await alterAnswers(page, "threads.get", ({ assets }: Thread) => (assets[0].redaction = "sanitizing"));
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await expect(tiles.locator(".badge")).toHaveText([
    "Being redacted",
    "Awaits approval",
    "Awaits approval",
    "Approved",
  ]);
  await expect(tiles.first()).toContainText("It shows once the server has redacted it.");
  await expectAccessible(page);
  await button(page, "Open frame at 0:00.5").click();
  await expect(page.getByRole("dialog").getByRole("button", { name: /Approve|Annotate/ })).toHaveCount(0);

  await page.unrouteAll({ behavior: "wait" });
  await expect(page.getByRole("dialog").getByText("Redacted by the server")).toBeVisible();
  await expect(page.getByRole("dialog").getByRole("img")).toHaveJSProperty("naturalWidth", 800);
  const [filled, kept] = await coloursOf(page, admin, boxed, [0.25, 0.5], [0.75, 0.5]);
  expect(filled).not.toBe("red");
  expect(kept).toBe("red");

  await page.goto("/threads");
  await expect(rowsOf(page, "Threads")).toContainText("2 media files to approve");
});

test("a video that the server cleared is not said to be redacted or approved", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await admin.upload(paintedVisit(), { projectId, video: await colourVideo(browser) });
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await expect(panel(page, "Frames and media").locator(".badge")).toHaveText("Nothing found to redact");
  await button(page, "Open video").click();
  await expect(page.getByRole("dialog")).toContainText("A verdict on a video covers its frames");
});

test("a thread's media is approved in one step, but not a file that came while the reviewer looked", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await uploadFilmed(admin, projectId, browser);
  const first = await addImage(admin, threadId, await plainImage(page, "blue"));
  await addImage(admin, threadId, await plainImage(page, "green"), { replacesAssetId: first.id });
  const unfit = await addImage(admin, threadId, await plainImage(page, "red"));
  await admin.call("assets.review", { assetId: unfit.id, redaction: "rejected" });
  const viewer = await admin.newKey(projectId, "viewer");
  const dialog = page.getByRole("dialog");
  await signIn(await admin.newKey(projectId, "reviewer"));
  await page.goto(`/threads/${threadId}`);

  await button(page, "Approve all…").click();
  await expect(dialog.getByRole("listitem")).toHaveText(["Video", "Screenshot, an earlier version", "Screenshot"]);
  await expect(dialog.locator("video")).toHaveJSProperty("videoWidth", 320);
  await expect(dialog).toContainText("A verdict on a video covers its frames");
  await expectAccessible(page);
  await addImage(admin, threadId, await plainImage(page, "yellow"));
  await button(dialog, "Approve 3 files").click();
  await expect(dialog.getByRole("alert")).toContainText("nothing was approved");
  expect(await statesOf(admin, threadId)).toEqual(["pending", "pending", "rejected", "pending"]);

  await button(dialog, "Approve 4 files").click();
  await expect(dialog).toHaveCount(0);
  await expect(panel(page, "Frames and media").locator(".badge")).toHaveText([
    "Approved",
    "Approved",
    "Rejected",
    "Approved",
  ]);
  await expect(button(page, "Approve all…")).toHaveCount(0);
  const { assets } = await threadOf(admin, threadId);
  const served = await Promise.all(assets.map(async (it) => (await fetchAsset(viewer, it)).status));
  expect(served).toEqual([200, 200, 403, 200]);
  await button(page, "Share").click();
  await expect(dialog).toContainText("Withheld from links for now: 1 rejected media file.");
});

test("only a reviewer is offered approval", async ({ page, server: { admin }, projectId, signIn }) => {
  const threadId = await admin.newThread(projectId, PAGE_URL);
  await addImage(admin, threadId, await plainImage(page, "blue"));
  await signIn(await admin.newKey(projectId, "viewer"));
  await page.goto(`/threads/${threadId}`);
  await expect(panel(page, "Frames and media")).toContainText("withheld until a reviewer approves it");
  await expect(page.getByRole("button", { name: "Approve" })).toHaveCount(0);
});
