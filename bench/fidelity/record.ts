import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "./app";
import { type Browser, type Recording, startCapture } from "./workspace";

export const VIEWPORT = { width: 1280, height: 720 };
const SETTLING_MS = 2500;
/** Playback is paused a little after a moment, so the page is left alone for this long. */
const STILL_MS = 1000;

export interface Look {
  name: string;
  atMs: number;
  screenshot: Buffer;
}

/** With capture's defaults. */
export async function record(
  browser: Browser,
  app: App,
  url: string,
): Promise<{ recording: Recording; looks: Look[] }> {
  await using context = await browser.newContext({ viewport: VIEWPORT, locale: "en-US" });
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  const [capture, looks] = [await startCapture(page, { url }), [] as Look[]];
  await app.visit(page, url, async (name) => {
    await page.waitForLoadState();
    await sleep(SETTLING_MS);
    // Hiding the caret would change the page.
    const screenshot = await page.screenshot({ caret: "initial" });
    looks.push({ name, atMs: Math.round(capture.session.elapsedMs), screenshot });
    await sleep(STILL_MS);
  });
  return { recording: await capture.stop(), looks };
}
