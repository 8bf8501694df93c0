import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  currentSession,
  flush,
  openUntilSettled,
  prepare,
  replayed,
  sessionOf,
  useBrowser,
  visit,
} from "./harness/browser";
import type { Mock } from "./harness/mock";

useBrowser({ hasPageCache: true });

const MINUTE = 60_000;

/** Puts the clock forward, and has the visitor do something. */
async function actAfter(page: Page, ms: number) {
  await page.clock.fastForward(ms);
  await page.keyboard.press("a");
}

function expectNoGaps(mock: Mock) {
  for (const tabId of mock.distinct("tabId")) {
    const indexes = mock.segments.filter((segment) => segment.tabId === tabId).map(({ index }) => index);
    expect(indexes.toSorted((one, other) => one - other)).toEqual([...indexes.keys()]);
  }
}

test("a session spans page loads and tabs, and a tab spans page loads", async () => {
  const { mock, page, context, url } = await visit("");
  await page.goto(`${url}/next`);
  await expect.poll(() => mock.snapshots().length).toBe(2);
  expect(mock.distinct("tabId")).toHaveLength(1);
  await (await context.newPage()).goto(url);
  await expect.poll(() => mock.snapshots().length).toBe(3);
  expect([mock.distinct("sessionId").length, mock.distinct("tabId").length]).toEqual([1, 2]);
  expectNoGaps(mock);
});

test("a window that copies the tab's storage is another tab, also when it is opened from a page without the SDK", async () => {
  const { mock, page, url } = await visit("", { routes: { "/plain": "No script here" } });
  await page.evaluate("void open('/next')");
  await expect.poll(() => mock.snapshots().length).toBe(2);
  await page.goto(`${url}/plain`);
  await page.evaluate("void open('/next')");
  await expect.poll(() => mock.snapshots().length).toBe(3);
  await page.goto(url);
  await expect.poll(() => mock.snapshots().length).toBe(4);
  expect(mock.distinct("tabId")).toHaveLength(3);
  expectNoGaps(mock);
});

test("a page that comes back from the browser's cache goes on in its tab, with a snapshot", async () => {
  const { mock, page, url } = await visit("<p></p>");
  await page.evaluate("document.querySelector('p').append('Kept in the cache')");
  await page.goto(`${url}/next`);
  await expect.poll(() => mock.snapshots().length).toBe(2);
  await page.evaluate("history.back()");
  await expect.poll(() => mock.snapshots().length).toBe(3);
  expect(JSON.stringify(mock.snapshots()[2])).toContain("Kept in the cache");
  expect(mock.distinct("tabId")).toHaveLength(1);
  await expect.poll(() => mock.data("activity", { action: "document-unload" }).length).toBe(2);
  expectNoGaps(mock);
});

test("where storage is blocked, each page load is a session", async () => {
  const { mock, page, url, errors } = await prepare("");
  await page.addInitScript(`for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } })`);
  for (const count of [1, 2]) {
    await page.goto(url);
    await expect.poll(() => mock.snapshots().length).toBe(count);
    await page.evaluate("playhead.identify('ada'), playhead.flush()");
  }
  expect([mock.distinct("sessionId").length, mock.distinct("subjectId"), errors]).toEqual([2, ["ada"], []]);
});

test("a session ends after 30 idle minutes, and the visitor's return begins one with the latest settings", async () => {
  const { mock, page } = await visit("<p>Words</p>", { hasFakeClock: true });
  const first = await sessionOf(page);
  await page.evaluate("playhead.identify('ada')");
  await actAfter(page, 29 * MINUTE);
  await page.clock.fastForward(29 * MINUTE);
  expect(await currentSession(page)).toBe(first);
  await page.clock.fastForward(2 * MINUTE);
  await page.evaluate("console.log('nobody is there'), playhead.flush()");
  expect(await currentSession(page)).toBeUndefined();

  mock.config = { maskText: true };
  await actAfter(page, MINUTE);
  const second = await sessionOf(page, first);
  await expect.poll(() => mock.snapshots(second).length).toBe(1);
  expect(JSON.stringify(mock.snapshots(second))).not.toContain("Words");
  expect(mock.segments.find(({ sessionId }) => sessionId === second)).toMatchObject({ index: 0, subjectId: "ada" });
  expect(mock.logged()).toEqual([]);
});

test("a session ends after 24 hours, however active", async () => {
  const { page } = await visit("", { hasFakeClock: true });
  const first = await sessionOf(page);
  for (let step = 0; step < 57; step++) await actAfter(page, 25 * MINUTE);
  expect(await currentSession(page)).toBe(first);
  await actAfter(page, 25 * MINUTE);
  expect(await sessionOf(page, first)).not.toBe(first);
});

test("identify names the session, and another person or a sign-out begins a new one in all tabs", async () => {
  const { mock, page, context, url } = await visit("");
  const [first, other] = [await sessionOf(page), await context.newPage()];
  await other.goto(url);
  await sessionOf(other);
  await other.evaluate("playhead.identify('ada'), playhead.identify(undefined), playhead.identify('ada')");
  await flush(other);
  await expect.poll(() => page.evaluate("JSON.stringify(localStorage)")).toContain("ada");
  expect(await currentSession(other)).toBe(first);

  await page.evaluate("console.log('of ada'), playhead.identify(42), console.log('of 42'), playhead.flush()");
  const second = await sessionOf(page, first);
  await expect.poll(() => other.keyboard.press("a").then(() => currentSession(other))).toBe(second);
  await flush(other);
  await page.evaluate("playhead.identify(null), console.log('of nobody'), playhead.flush()");
  const third = await sessionOf(page, second);

  const subjectsOf = (id: string) => [
    ...new Set(mock.segments.flatMap(({ sessionId, subjectId = [] }) => (sessionId === id ? subjectId : []))),
  ];
  expect([first, second, third].map((id) => [subjectsOf(id), mock.logged(id)])).toEqual([
    [["ada"], ["of ada"]],
    [["42"], ["of 42"]],
    [[], ["of nobody"]],
  ]);
});

test("sampling is decided once for a session", async () => {
  const { mock, page, url } = await prepare("", { config: { sampleRate: 0 }, hasFakeClock: true });
  await openUntilSettled(page, url);
  mock.config = { sampleRate: 1 };
  await openUntilSettled(page, url);
  await flush(page);
  expect(mock.tries).toEqual([]);

  await actAfter(page, 31 * MINUTE);
  const chosen = await sessionOf(page);
  mock.config = { sampleRate: 0 };
  await page.reload();
  expect(await sessionOf(page)).toBe(chosen);
});

test("nothing is recorded while the settings cannot be had, or say so", async () => {
  const { mock, page, url } = await prepare("", { config: { enabled: false }, hasFakeClock: true });
  await openUntilSettled(page, url);
  Object.assign(mock, { config: {}, configStatus: 503 });
  await openUntilSettled(page, url);
  await actAfter(page, 2000);
  await flush(page);
  expect([mock.tries, mock.configRequests, await page.evaluate("localStorage.length")]).toEqual([[], 2, 0]);

  mock.configStatus = 200;
  await actAfter(page, MINUTE);
  await expect.poll(() => mock.snapshots().length).toBe(1);
});

test("a session that waits for an error sends its last minute then, from all tabs, and goes on", async () => {
  const config = { sampleRate: 0, errorSampleRate: 1 };
  const { mock, page, context, url } = await prepare("<p></p>", { config, hasFakeClock: true });
  const other = await context.newPage();
  for (const tab of [other, page]) await tab.goto(url).then(() => sessionOf(tab));
  for (let minute = 1; minute <= 4; minute++) {
    await page.evaluate(`console.log("minute ${minute}"); document.querySelector("p").append("${minute}")`);
    await page.clock.fastForward(MINUTE);
    await page.clock.runFor(100);
  }
  await flush(page);
  expect(mock.tries).toEqual([]);

  await page.evaluate("void Promise.reject(new Error('no stock'))");
  await expect.poll(() => mock.distinct("tabId").length).toBe(2);
  await page.evaluate("console.log('afterwards'), playhead.flush()");
  expect(mock.logged()).toEqual(["minute 4", expect.stringContaining("no stock"), "afterwards"]);
  expect(mock.losses()).toEqual(["before-error"]);

  const { tabId } = mock.segments.find(({ events }) => events.some(({ type }) => type === "console"));
  const events = mock.segments.filter((segment) => segment.tabId === tabId).flatMap((segment) => segment.events);
  const replay = events.filter(({ type }) => type === "replay").map(({ data }) => data);
  expect(replay.slice(0, 2).map(({ type }) => type)).toEqual([4, 2]);
  expect(await replayed(replay, "(page) => page.body.textContent")).toEqual({ result: "1234", warnings: [] });
});
