import type { Page } from "@playwright/test";
import { coverageOf, dataOf, expect, logsOf, snapshotsOf, test } from "./harness";

const press = (page: Page) => page.getByRole("button", { name: "Press" }).click();

test("a change beyond the DOM limit ends the replay alone", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/white`);
  await tester.start(page, "session");
  await page.evaluate(() => {
    const hidden = Object.assign(document.createElement("div"), { hidden: true, innerHTML: "<i></i>".repeat(15_000) });
    document.body.append(hidden);
  });
  await expect((await tester.frame(page, "dock")).getByRole("status")).toContainText("more than 100000 values");
  await press(page);
  await page.evaluate(async () => console.log((await fetch("/after")).status));
  const review = await tester.stop(page);
  await expect(review.getByRole("list", { name: "Interruptions" })).toContainText("Replay stops at");
  const { recording } = await tester.send(review);

  const { replayStoppedAtMs } = recording.environment as { replayStoppedAtMs: number };
  const later = recording.events.filter(({ atMs }) => atMs > replayStoppedAtMs).map(({ type }) => type);
  expect(later).toEqual(expect.arrayContaining(["activity", "console", "network"]));
  expect(later).not.toContain("replay");
  expect(snapshotsOf(recording)).toHaveLength(1);
});

test("the overall limit stops the capture, which says so and can be sent", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/white`);
  await tester.start(page, "session");
  await page.evaluate(() => {
    for (let line = 0; line < 70; line++) console.log(`line ${line}`, "word ".repeat(40_000));
  });
  const review = await tester.review();
  await expect(review.getByRole("list", { name: "Interruptions" })).toContainText("its limit of 12 MiB");
  await expect(page.locator("playhead-overlay")).toHaveCount(0);
  const { recording } = await tester.send(review);

  const logs = logsOf(recording);
  expect(logs.length).toBeGreaterThan(55);
  expect(logs).toEqual(logs.map((_, line) => `line ${line}`));
  expect(coverageOf(recording, "capture")?.status).toBe("partial");
});

for (const mode of ["video", "session"] as const) {
  test(`a ${mode} capture outlives a restart of the worker`, async ({ chrome, tester, site }) => {
    const page = await chrome.open(`${await site()}/red`);
    await tester.start(page, mode);
    const dock = await tester.frame(page, "dock");
    await page.evaluate(() => console.log("before"));
    await press(page);
    await expect(dock.getByRole("group", { name: "Counts" })).toContainText("1 action · 1 log");
    await chrome.stopWorker(page);
    await press(page);
    await expect(dock.getByRole("status")).toContainText("worker restarted");
    await page.evaluate(() => console.log("after"));
    await press(page);
    await (mode === "video" ? tester.film() : tester.tick(page));
    const { thread, recording } = await tester.send(await tester.stop(page));

    expect(dataOf(recording, "activity", { action: "click" })).toHaveLength(3);
    expect(logsOf(recording)).toEqual(["before", "after"]);
    expect(snapshotsOf(recording)).toHaveLength(1);
    expect(recording.mode).toBe(mode);
    if (mode === "video") expect(thread.assets[0]?.durationMs).toBeCloseTo(recording.durationMs, -3);
  });
}
