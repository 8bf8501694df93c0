// What Chrome refuses, or takes away.

import type { Page } from "@playwright/test";
import { coverageOf, dataOf, expect, logsOf, snapshotsOf, test } from "./harness";

const interruptionsIn = (review: Page) => review.getByRole("list", { name: "Interruptions" });

/** Chrome lets no extension debug a tab that has a frame of another one. */
function embed(page: Page, url: string) {
  return page.evaluate((src) => {
    const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { src }));
    return new Promise((resolve) => frame.addEventListener("load", () => resolve(null)));
  }, url);
}

test("a protected page is named as the cause", async ({ chrome, tester }) => {
  const popup = await tester.chrome.openPopup(await chrome.open("chrome://version/"));
  await expect(popup.getByRole("alert")).toContainText("Chrome protects it");
  await expect(popup.getByRole("button", { name: /Record/ })).toHaveCount(0);
});

for (const [when, cause] of [
  ["refused", "did not attach"],
  ["detached", "was detached"],
] as const) {
  test(`when the debugger is ${when}, the page's hooks take over`, async ({ chrome, tester, site }) => {
    const page = await chrome.open(`${await site()}/red`);
    if (when === "refused") await embed(page, await chrome.pageOfAnotherExtension());
    await tester.start(page, "session");
    await page.evaluate(() => console.log("early"));
    if (when === "detached") await embed(page, await chrome.pageOfAnotherExtension());
    await expect((await tester.frame(page, "dock")).getByRole("status")).toContainText(cause);
    await page.evaluate(async () => console.warn("late", (await (await fetch("/late")).text()).length));
    await tester.tick(page);
    const review = await tester.stop(page);
    await expect(interruptionsIn(review)).toContainText(cause);
    const { recording } = await tester.send(review);

    expect(logsOf(recording)).toEqual(["early", "late"]);
    expect(dataOf(recording, "network", { phase: "timing", url: new URL("/late", page.url()).href })).toHaveLength(1);
    expect(coverageOf(recording, "console")?.status).toBe("partial");
  });
}

test("the debugger is attached only while recording", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  const canCommand = () =>
    chrome.inExtension(`chrome.tabs.query({ title: "A red page" })
      .then(([{ id }]) => chrome.debugger.sendCommand({ tabId: id }, "Page.getFrameTree")).then(() => true, () => false)`);
  expect(await canCommand()).toBe(false);
  await tester.start(page, "session");
  expect(await canCommand()).toBe(true);
  await tester.stop(page);
  expect(await canCommand()).toBe(false);
});

test("closing the tab ends the capture, and keeps it", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  await page.getByRole("button", { name: "Press" }).click();
  await expect((await tester.frame(page, "dock")).getByRole("group", { name: "Counts" })).toContainText("1 action");
  await tester.film();
  await page.close();
  const review = await tester.review();
  await expect(interruptionsIn(review)).toContainText("the tab was closed");
  const { recording } = await tester.send(review);
  expect([recording.mode, dataOf(recording, "activity", { action: "click" }).length]).toEqual(["video", 1]);
});

test.describe(() => {
  test.use({ edition: "limited" });
  const ROOM_BYTES = 400_000;

  test("full storage ends the capture, and what was stored can be sent", async ({ chrome, tester, site }) => {
    const page = await chrome.open(`${await site()}/red`);
    // IndexedDB remembers for half a minute how much room it has, unless it uses that room up.
    await chrome.limitStorage(ROOM_BYTES);
    await tester.start(page, "session");
    await page.evaluate(() => console.log("stored"));
    await expect.poll(async () => JSON.stringify(await chrome.stored("events"))).toContain('["stored"]');
    await chrome.limitStorage(1);
    await page.evaluate(() => {
      // Text that repeats would be compressed.
      const noise = () => Array.from({ length: 20_000 }, () => Math.random().toString(36).slice(2, 6)).join(" ");
      for (let line = 0; line < 8; line++) console.log(noise());
      setInterval(() => console.log("later"), 1000);
    });
    const review = await tester.review();
    await expect(interruptionsIn(review)).toContainText("the browser's storage is full");
    const { recording } = await tester.send(review);
    expect([logsOf(recording)[0], snapshotsOf(recording).length]).toEqual(["stored", 1]);
  });
});

test("a page with a strict policy is recorded, dock and all", async ({ chrome, tester, site }) => {
  const policy = "default-src 'none'; require-trusted-types-for 'script'";
  const headers = { "content-security-policy": policy, "cross-origin-embedder-policy": "require-corp" };
  const page = await chrome.open(`${await site(headers)}/red`);
  await tester.start(page, "session");
  await page.getByRole("button", { name: "Press" }).click();
  const { recording } = await tester.send(await tester.stop(page));
  expect([snapshotsOf(recording).length, dataOf(recording, "activity", { action: "click" }).length]).toEqual([1, 1]);
});
