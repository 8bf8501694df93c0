import { expect, expectAccessible, test } from "../fixtures";
import {
  button,
  paintedVisit,
  panel,
  removeEverywhere,
  replayedHeading,
  saveFrameAt,
  seekBar,
  statesOf,
  threadOf,
  uploadFilmed,
  VIDEO_DELAY_MS,
} from "./page";
import { coloursOf, fetchAsset } from "./pixels";

test("Save frame stores the video's pixels with both times, or those of its DOM replay", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await uploadFilmed(admin, projectId, browser, "reviewed");
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await saveFrameAt(page, 3500);
  await saveFrameAt(page, 2500);
  await page.getByText("DOM replay", { exact: true }).click();
  await saveFrameAt(page, 3000);

  const frames = (await threadOf(admin, threadId)).assets.filter(({ recordingFrame }) => recordingFrame);
  const at = (atMs: number) => ({ recordingId, atMs, videoTimeMs: atMs - VIDEO_DELAY_MS });
  expect(frames).toMatchObject([
    { recordingFrame: at(3500), width: 320, height: 180, redaction: "reviewed" },
    { recordingFrame: at(2500), width: 320, height: 180 },
    { recordingFrame: at(3000), width: 1280, height: 720 },
  ]);
  const colours = await Promise.all(frames.map((frame) => coloursOf(page, admin, frame, [0.5, 0.5])));
  expect(colours.flat()).toEqual(["blue", "green", "magenta"]);

  await button(panel(page, "Frames and media"), "Go to 0:02.5").click();
  await expect(seekBar(page)).toHaveValue("2500");
  await expect(seekBar(page)).toBeInViewport();
});

test("a frame of a session is the replayed page at that moment, and is in the agent's export", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await admin.upload(paintedVisit(), { projectId });
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await saveFrameAt(page, 2100);
  await saveFrameAt(page, 1900);

  const { assets } = await threadOf(admin, threadId);
  expect(assets.map(({ recordingFrame }) => recordingFrame)).toEqual(
    [2100, 1900].map((atMs) => ({ recordingId, atMs })),
  );
  const colours = await Promise.all(assets.map((frame) => coloursOf(page, admin, frame, [0.5, 0.5])));
  expect(colours.flat()).toEqual(["magenta", "white"]);
  expect(await admin.call("recordings.export", { recordingId })).toMatchObject({ thread: { frames: assets } });
});

test("a video and its frames are withheld until a reviewer approves it, and a verdict covers them", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await uploadFilmed(admin, projectId, browser);
  const reviewer = await admin.newKey(projectId, "reviewer", "Privacy desk");
  const viewer = await admin.newKey(projectId, "viewer");
  const servedToViewer = async () =>
    Promise.all((await threadOf(admin, threadId)).assets.map(async (it) => (await fetchAsset(viewer, it)).status));
  const [banner, dialog] = [page.getByRole("group", { name: "Withheld video" }), page.getByRole("dialog")];

  await signIn(reviewer);
  await page.goto(`/threads/${threadId}`);
  await expect(banner).toContainText("This video awaits approval");
  await expect(banner).toContainText("A verdict on a video covers its frames");
  await saveFrameAt(page, 2500);
  await expect(panel(page, "Frames and media").getByText("Awaits approval")).toHaveCount(2);
  expect(await servedToViewer()).toEqual([403, 403]);
  await expectAccessible(page);

  await signIn(viewer);
  await page.reload();
  await expect(page.getByRole("region", { name: "Player" })).toContainText("withheld until a reviewer approves it");
  await expect(button(page, "Open frame at 0:02.5")).toContainText("withheld until a reviewer approves it");
  await expect(banner).toHaveCount(0);

  await signIn(reviewer);
  await page.reload();
  await button(banner, "Approve").click();
  await expect(banner).toHaveCount(0);
  expect(await servedToViewer()).toEqual([200, 200]);
  await button(page, "Open frame at 0:02.5").click();
  await expect(dialog.getByText("Approved")).toBeVisible();
  await button(dialog, "Reject").click();
  await expect(dialog.getByText("Rejected")).toBeVisible();
  expect(await servedToViewer()).toEqual([200, 403]);
  await expect(button(dialog, "Annotate")).toHaveCount(0);
  await button(dialog, "Approve").click();
  await expect(dialog.getByText("Approved")).toBeVisible();
  expect(await servedToViewer()).toEqual([200, 200]);
  await page.keyboard.press("Escape");
  await expect(button(page, "Open frame at 0:02.5")).toBeFocused();

  await test.step("also if the video is rejected behind the page's back", async () => {
    const [video] = (await threadOf(admin, threadId)).assets;
    await admin.call("assets.review", { assetId: video.id, redaction: "rejected" });
    await seekBar(page).fill("3500");
    await button(page, "Save frame").click();
    await expect(page.getByText("A reviewer has rejected what this picture shows")).toBeVisible();
    expect(await servedToViewer()).toEqual([403, 403]);
    await expect(banner).toContainText("This video is rejected");
  });
  for (const { id } of (await threadOf(admin, threadId)).assets) {
    const verdicts = await admin.call("audit.list", { projectId, action: "approved", targetId: id });
    expect(verdicts).toMatchObject({
      items: expect.arrayContaining([expect.objectContaining({ actorName: "Privacy desk" })]),
    });
  }
});

test("a frame of the DOM replay is cleared while the video is not, unless the policy asks for approval", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await uploadFilmed(admin, projectId, browser);
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await saveFrameAt(page, 2500);
  await page.getByText("DOM replay", { exact: true }).click();
  await saveFrameAt(page, 3000);
  expect(await statesOf(admin, threadId)).toEqual(["pending", "pending", "reviewed"]);
  expect(await coloursOf(page, admin, (await threadOf(admin, threadId)).assets[2], [0.5, 0.5])).toEqual(["magenta"]);

  await admin.call("policies.set", { projectId, source: "[media]\napproval = true", baseVersion: 0 });
  await saveFrameAt(page, 3500);
  expect((await statesOf(admin, threadId))[3]).toBe("pending");
});

test("a frame of a replay that a policy has redacted since the page read it awaits approval", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await admin.upload(paintedVisit("Badge EMP-123456"), { projectId });
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await saveFrameAt(page, 500);
  expect(await statesOf(admin, threadId)).toEqual(["reviewed"]);
  await removeEverywhere(admin, projectId, "EMP-[0-9]{6}");

  await expect(replayedHeading(page)).toHaveText("Badge EMP-123456");
  await saveFrameAt(page, 1000);
  expect(await statesOf(admin, threadId)).toEqual(["pending", "pending"]);
});
