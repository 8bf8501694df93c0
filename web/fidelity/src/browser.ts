import { createRequire } from "node:module";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

/** Runs `use` on a page of a fresh profile that can reach loopback only. */
export async function withPage<T>(
  browser: Browser,
  use: (page: Page) => Promise<T>,
  options: BrowserContextOptions = {},
): Promise<T> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  try {
    await context.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    return await use(await context.newPage());
  } finally {
    await context.close();
  }
}

/** Loads a package's UMD build, which its `exports` do not list. */
export async function addRrwebPackage(page: Page, name: "record" | "replay"): Promise<void> {
  const main = createRequire(import.meta.url).resolve(`@rrweb/${name}`);
  await page.addScriptTag({ path: main.replace(/\.cjs$/, ".umd.cjs") });
}

/** Waits until pending mutations are delivered and painted. */
export async function settle(page: Page): Promise<void> {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}
