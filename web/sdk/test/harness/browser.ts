import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { chromiumFlags, findChromium } from "@playhead/testing";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { serve } from "./http";
import { type Config, Mock } from "./mock";

let browser: Browser;

export function useBrowser({ hasPageCache = false } = {}) {
  const ignoreDefaultArgs = hasPageCache ? ["--disable-back-forward-cache"] : [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: chromiumFlags, ignoreDefaultArgs });
  });
  afterAll(() => browser.close());
}

export async function newContext() {
  const context = await browser.newContext({ viewport: { width: 1000, height: 600 } });
  onTestFinished(() => context.close());
  return context;
}

interface Scene {
  config?: Config;
  /** Of the script tag. */
  attributes?: string;
  routes?: Record<string, string | RequestListener>;
  /** A clock that runs, and that the test can put forward. It hides the page's performance entries. */
  hasFakeClock?: boolean;
}

/** A site whose pages `/` and `/next` have the script tag and this markup, and a tab that has not opened it yet. */
export async function prepare(markup: string, { config, attributes, routes, hasFakeClock }: Scene = {}) {
  const [mock, context] = await Promise.all([Mock.start(config), newContext()]);
  const body = `${mock.tag(attributes)}<body>${markup}`;
  const url = await serve({ "/": body, "/next": body, ...routes });
  if (hasFakeClock) await context.clock.install();
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  return { mock, url, context, page, errors };
}

/** Opens the site, and waits for the first snapshot. */
export async function visit(markup: string, scene: Scene = {}) {
  const prepared = await prepare(markup, scene);
  await prepared.page.goto(prepared.url);
  await expect.poll(() => prepared.mock.snapshots().length).toBe(1);
  return prepared;
}

export const flush = (page: Page) => page.evaluate("playhead.flush()");

export const currentSession = (page: Page) => page.evaluate<string | undefined>("window.playhead?.sessionId?.()");

/** Waits until the page records a session, other than `former`. */
export async function sessionOf(page: Page, former?: string) {
  await expect.poll(() => currentSession(page)).toSatisfy((id) => id && id !== former);
  return currentSession(page);
}

/** Opens a page that is not expected to be recorded, and waits until the SDK has had the server's answer. */
export async function openUntilSettled(page: Page, url: string) {
  await page.addInitScript(`{
    const original = fetch;
    const settle = () => setTimeout(() => (window.isSettled = true), 50);
    window.fetch = (...args) => original(...args).then((answer) => answer.clone().text().then(() => (settle(), answer)));
  }`);
  await page.goto(url);
  await expect.poll(() => page.evaluate("window.isSettled")).toBe(true);
}

export const storedKeys = (page: Page) => page.evaluate("Object.keys({ ...localStorage, ...sessionStorage })");

/** Plays the events to their end in rrweb's player, and evaluates `read`, a function of the played document. */
export async function replayed<Result>(events: { timestamp: number }[], read: string) {
  const page = await (await newContext()).newPage();
  const warnings: string[] = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
  await page.setContent("<!doctype html><body></body>");
  const player = createRequire(import.meta.url).resolve("@rrweb/replay");
  await page.addScriptTag({ path: player.replace(/\.cjs$/, ".umd.cjs") });
  const result = await page.evaluate<Result>(`(async () => {
    const player = new rrwebReplay.Replayer(${JSON.stringify(events)}, { showWarning: true, useVirtualDom: false });
    await new Promise((resolve) => setTimeout(resolve, 1));
    player.pause(${events.at(-1).timestamp - events[0].timestamp + 1});
    return (${read})(player.iframe.contentDocument);
  })()`);
  return { result, warnings: warnings.filter((text) => text.includes("[replayer]")) };
}
