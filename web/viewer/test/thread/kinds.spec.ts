import { randomUUID } from "node:crypto";
import type { Answer, Summary } from "@playhead/client";
import { alterAnswers, brokenCheckout, calmVisit, injected, MARKUP } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { colourVideo } from "../player/video";
import { addImage, button, PAGE_URL, panel, replayedHeading, threadOf } from "./page";
import { plainImage } from "./pixels";

test("a draft is labelled as pending, and fills as its evidence arrives", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const threadId = await admin.newThread(projectId, PAGE_URL, { draft: true });
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await expect(page.getByText("Pending draft")).toBeVisible();
  await expect(page.getByText("This thread has no recording")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Reply" }).fill("Half a thought");

  await addImage(admin, threadId, await plainImage(page, "blue"));
  await expect(page.getByText("Not readable yet: 1 media file.")).toBeVisible();
  await admin.upload(brokenCheckout(), { projectId, threadId });
  await expect(replayedHeading(page)).toHaveText("Checkout");
  await admin.upload(calmVisit("/"), { projectId, threadId });
  await expect(page.getByRole("button", { name: "Recording 2" })).toHaveAttribute("aria-pressed", "false");
  await expect(replayedHeading(page)).toHaveText("Checkout");
  await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue("Half a thought");

  await button(page, "Publish as it is").click();
  await expect(page.getByText("Pending draft")).toHaveCount(0);
  expect((await threadOf(admin, threadId)).draft).toBe(false);
});

test("a thread with only a screenshot, or only a video, shows that first", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const [pictured, filmed] = [await admin.newThread(projectId, PAGE_URL), await admin.newThread(projectId, PAGE_URL)];
  await addImage(admin, pictured, await plainImage(page, "blue"));
  const { webm, durationMs } = await colourVideo(browser);
  const upload = { threadId: filmed, idempotencyKey: randomUUID(), videoBase64: webm.toString("base64"), durationMs };
  await admin.call("assets.uploadVideo", upload);
  await signIn();

  await page.goto(`/threads/${pictured}`);
  const image = page.getByRole("img", { name: "Screenshot" });
  await expect(image).toHaveJSProperty("naturalWidth", 800);
  await expect(image).toBeInViewport({ ratio: 1 });
  expect((await image.boundingBox())?.width).toBeGreaterThanOrEqual(800);
  await expectAccessible(page);

  await page.goto(`/threads/${filmed}`);
  const video = page.locator("video");
  await video.press("Space");
  await expect.poll(() => video.evaluate((it: HTMLVideoElement) => it.currentTime)).toBeGreaterThan(0);
  await button(page, "Open video").click();
  await expect(button(page.getByRole("dialog"), "Reject")).toBeVisible();
  await expect(button(page, "Annotate")).toHaveCount(0);
  await expectAccessible(page);
});

test("a legacy packet and an unfinished archive are listed, and an odd context breaks nothing", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const startedAt = "2026-03-02T09:00:00.000Z";
  const diagnostics = {
    approved: true,
    source: "browser_opt_in",
    startedAt,
    endedAt: startedAt,
    console: [{ level: "error", message: MARKUP, atMs: 1500 }],
    network: [
      { url: "https://pay.example/charge?id=7", type: "fetch", durationMs: 80.4, atMs: 900, status: 502 },
      { url: "https://cdn.example/logo.png", type: "img", durationMs: null, atMs: 2000, status: null },
    ],
  };
  const annotations = [null, 7, { body: {} }, { body: "Without a place", anchor: "top", recordingFrame: [] }];
  const context = { url: PAGE_URL, viewport: { width: 390, height: 844 }, annotations };
  const threadId = await admin.newThread(projectId, PAGE_URL, { diagnostics, context });
  const archive = { evidenceId: randomUUID(), sourceUrl: PAGE_URL, startedAt };
  await admin.call("diagnostics.begin", { threadId, idempotencyKey: randomUUID(), ...archive });
  await signIn();
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`/threads/${threadId}`);

  await expect(panel(page, "Diagnostics").getByRole("listitem")).toHaveText([
    "0:00.9fetchhttps://pay.example · 502 · 80 ms",
    `0:01.5error${MARKUP}`,
    "0:02.0imghttps://cdn.example · status unknown",
  ]);
  await expect(panel(page, "Diagnostics")).toContainText("pending An archive, sent just now. It cannot be read.");
  await expect(panel(page, "Points").getByRole("listitem")).toHaveText(["4Without a place"]);
  await expect(injected(page)).toHaveCount(0);
  await expect(page.locator("html"), "nothing sticks out of a phone's window").toHaveJSProperty("scrollWidth", 390);
  await expectAccessible(page);
});

test("a recording that is not readable yet is waited for, and a rejected one says why", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await admin.upload(brokenCheckout(), { projectId });
  // A healthy server is in neither state for long enough.
  const refuse = async (state: Summary["state"], status: number, error: object) => {
    await alterAnswers(page, "recordings.list", ({ items }: Answer<"recordings.list">) => (items[0].state = state));
    await page.route("**/api/recordings.get", (route) => route.fulfill({ status, json: { ok: false, error } }));
  };
  await signIn();
  await refuse("pending", 409, { code: "UPLOAD_PENDING", message: "try again" });
  await page.goto(`/threads/${threadId}`);
  await expect(page.getByText("The recording is stored, and being sanitized")).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });
  await expect(replayedHeading(page)).toHaveText("Checkout");

  await refuse("rejected", 422, { code: "RECORDING_REJECTED", message: "the recording was rejected: it is damaged" });
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("the recording was rejected: it is damaged");
  await expect(panel(page, "Discussion")).toContainText("Checkout fails");
  await expectAccessible(page);
});
