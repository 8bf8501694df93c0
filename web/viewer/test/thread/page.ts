import type { Asset, Thread } from "@playhead/client";
import { type Api, pageEvents, recordingOf } from "@playhead/testing";
import type { Browser, Locator, Page } from "@playwright/test";
import { randomUUID } from "node:crypto";
import { logged } from "../evidence";
import { expect } from "../fixtures";
import { colourVideo } from "../player/video";

export const PAGE_URL = "https://shop.example/checkout";
/** The video starts this long after its recording, so that their times cannot be mistaken for each other. */
export const VIDEO_DELAY_MS = 1000;

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function panel(page: Page, name: "Discussion" | "Points" | "Frames and media" | "Diagnostics"): Locator {
  return page.getByRole("region", { name });
}

export function seekBar(page: Page): Locator {
  return page.getByRole("slider", { name: "Seek" });
}

export function replayedHeading(page: Page): Locator {
  return page.frameLocator("[title=Replay]").frameLocator("[title='Recorded page']").locator("h1");
}

export function clipboardOf(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function statesOf(api: Api, threadId: string): Promise<Asset["redaction"][]> {
  return (await threadOf(api, threadId)).assets.map(({ redaction }) => redaction);
}

export function threadOf(api: Api, threadId: string): Promise<Thread> {
  return api.call("threads.get", { threadId });
}

export async function saveFrameAt(page: Page, atMs: number): Promise<void> {
  const frames = panel(page, "Frames and media").getByRole("button", { name: "Open frame" });
  await seekBar(page).fill(String(atMs));
  const before = await frames.count();
  await expect(button(page, "Save frame")).toBeEnabled();
  await button(page, "Save frame").click();
  await expect(frames).toHaveCount(before + 1);
}

/** A white page, whose body turns magenta at two seconds. */
export function paintedVisit(heading: string = "Checkout") {
  const events = pageEvents(heading);
  const style = "background: rgb(255, 0, 255); margin: 0; height: 720px";
  const change = { source: 0, texts: [], attributes: [{ id: 5, attributes: { style } }], removes: [], adds: [] };
  const { timestamp } = events[0].data as { timestamp: number };
  return recordingOf([
    ...events,
    { atMs: 2000, type: "replay", data: { type: 3, data: change, timestamp: timestamp + 2000 } },
    logged(4000, "log", "done"),
  ]);
}

/** The page shows an address, so the server does not clear the video by itself. */
export async function uploadFilmed(api: Api, projectId: string, browser: Browser, redaction?: string) {
  const recording = {
    ...paintedVisit("Checkout for ada@mail.example.org"),
    video: { assetId: "", offsetMs: -VIDEO_DELAY_MS },
  };
  return api.upload(recording, { projectId, video: { ...(await colourVideo(browser)), redaction } });
}

export async function addImage(api: Api, threadId: string, png: string, fields: object = {}): Promise<Asset> {
  const input = { threadId, idempotencyKey: randomUUID(), imageBase64: png, rendition: "screenshot", ...fields };
  return (await api.call("assets.upload", input)).asset;
}

/** Sets the project's first policy, and waits until it is applied. */
export async function removeEverywhere(api: Api, projectId: string, pattern: string): Promise<void> {
  const source = `[[custom]]\nname = "badge"\npattern = '${pattern}'`;
  await api.call("policies.set", { projectId, source, baseVersion: 0 });
  await api.call("policies.apply", { projectId, version: 1 });
  await expect.poll(() => api.call("policies.progress", { projectId })).toMatchObject({ version: 1, done: true });
}
