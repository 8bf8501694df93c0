import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, withFolder } from "@playhead/testing";
import { withPage } from "../src/browser";
import { observe } from "../src/observe";
import { fetched, harmless, served, transported, typed } from "../src/planted";
import { redactKeepingFormat } from "../src/playhead";
import { foundIn, textOf, treeOf } from "../src/scene";
import { withSite } from "../src/site";
import { openShop, steps } from "../src/visit";

/** Opens the shop, and notes what it shows and what became of each request. */
async function load(page: Page, url: string) {
  const requests: string[] = [];
  const note = (address: string, outcome: unknown) => requests.push(`${new URL(address).pathname} ${outcome}`);
  page.on("response", (response) => note(response.url(), response.status()));
  page.on("requestfailed", (request) => note(request.url(), "failed"));
  await openShop(page, url);
  await page.waitForLoadState("networkidle");
  return { url, requests: [...new Set(requests)].sort(), scene: await page.locator("html").evaluate(observe) };
}

function visitIntoHar(browser: Browser, path: string) {
  const visit = async (page: Page, url: string) => {
    const loaded = await load(page, url);
    for (const step of steps) await step.act(page);
    return loaded;
  };
  return withSite((url) => withPage(browser, (page) => visit(page, url), { recordHar: { path, content: "embed" } }));
}

test("a HAR from Playwright loses its secrets and still serves the page", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const secrets = [...[served, fetched, transported].flatMap(Object.values), typed.email, typed.password];

  await withFolder(async (folder) => {
    const originalPath = join(folder, "original.har");
    const live = await visitIntoHar(browser, originalPath);
    const original = await readFile(originalPath, "utf8");
    const sanitized = JSON.stringify(await redactKeepingFormat(JSON.parse(original)));

    expect(foundIn(original, secrets)).toEqual(secrets);
    expect(foundIn(sanitized, secrets)).toEqual([]);

    const sanitizedPath = join(folder, "sanitized.har");
    await writeFile(sanitizedPath, sanitized);
    const replayed = await withPage(browser, async (page) => {
      await page.routeFromHAR(sanitizedPath, { notFound: "abort" });
      return load(page, live.url);
    });

    expect(replayed.requests).toEqual(live.requests);
    expect(treeOf(replayed.scene)).toEqual(treeOf(live.scene));
    expect(foundIn(textOf(replayed.scene), harmless.pageText)).toEqual(harmless.pageText);
  });
});
