import { findChromium, launchChromium, loopbackOnly } from "@playhead/testing";
import { type Browser, chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";

async function disabledIn(browser: Browser): Promise<string[]> {
  onTestFinished(() => browser.close());
  const { commandLine } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getInfo");
  return [...commandLine.matchAll(/--disable-features=(\S+)/g)].at(-1)[1].split(",");
}

test("the tests' browser has no feature that Playwright switches off", async () => {
  const byPlaywright = await disabledIn(await chromium.launch({ executablePath: findChromium(), args: loopbackOnly }));
  expect(await disabledIn(await launchChromium())).toEqual(expect.arrayContaining(byPlaywright));
});
