import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import type { Recording } from "@playhead/recording";
import { launchChromium } from "@playhead/testing";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import type { CapturedEvent } from "../src";
import { type CaptureOptions, startCapture } from "../src/playwright";

export const WAIT = { timeout: 45_000, interval: 20 };

let browser: Browser;

export function useBrowser() {
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());
}

export async function newPage() {
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
  onTestFinished(() => page.context().close());
  return page;
}

export function answer(type: string, body: string, status = 200): RequestListener {
  return (_, response) => response.writeHead(status, { "content-type": type }).end(body);
}

export function redirect(location: string): RequestListener {
  return (_, response) => response.writeHead(302, { location }).end();
}

/** A text is served as a page. */
export async function serve(routes: Record<string, string | RequestListener>) {
  const server = createServer((request, response) => {
    const route = routes[request.url.split("?")[0]] ?? answer("text/plain", "missing", 404);
    const head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';
    (typeof route === "string" ? answer("text/html", head + route) : route)(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function dataOf({ events }: { events: CapturedEvent[] }, type: string, fields: object = {}) {
  const matcher = expect.objectContaining(fields);
  return events.filter((event) => event.type === type && matcher.asymmetricMatch(event.data)).map(({ data }) => data);
}

export function coverageOf({ coverage }: Recording) {
  return Object.fromEntries(coverage.map(({ channel, status, detail }) => [channel, `${status}: ${detail}`]));
}

export async function capturing(page: Page, options: CaptureOptions = {}) {
  const events: CapturedEvent[] = [];
  const store = { appendEvent: (event) => void events.push(event), saveState() {} };
  const capture = await startCapture(page, { store, ...options });
  return {
    page,
    session: capture.session,
    pause: () => capture.pause(),
    resume: () => capture.resume(),
    stop: () => capture.stop(),
    withBoxes: <Picture>(shoot: () => Promise<Picture>) => capture.withBoxes(shoot),
    /** Waits until so many such events were captured. */
    seen: (type: string, fields: object, count = 1) =>
      expect.poll(() => dataOf({ events }, type, fields).length, WAIT).toBeGreaterThanOrEqual(count),
  };
}

/** Starts on a loaded page of this markup. */
export async function recordingPage(html: string, options: CaptureOptions = {}, routes = {}) {
  const [url, page] = await Promise.all([serve({ "/": html, ...routes }), newPage()]);
  await page.goto(url);
  return { url, ...(await capturing(page, options)) };
}

/** Plays the recording in rrweb's player, and gives its frame at that time. */
export async function replayed(recording: Recording, atMs = recording.durationMs + 1) {
  const page = await newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => /\[replayer\]/.test(message.text()) && problems.push(message.text()));
  await page.route("**", (route) => route.abort().then(() => problems.push(`fetched ${route.request().url()}`)));
  await page.setContent("<!doctype html><body></body>");
  const player = createRequire(import.meta.url).resolve("@rrweb/replay");
  await page.addScriptTag({ path: player.replace(/\.cjs$/, ".umd.cjs") });
  const events = dataOf(recording, "replay");
  const offset = Date.parse(recording.startedAt) + atMs - events[0].timestamp;
  await page.evaluate(`{
    const player = new rrwebReplay.Replayer(${JSON.stringify(events)}, { showWarning: true, showDebug: true });
    new Promise((done) => setTimeout(done, 1)).then(() => player.pause(${offset}));
  }`);
  return { frame: page.frameLocator("iframe"), problems };
}
