import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { currentSession, flush, replayed, sessionOf, useBrowser, visit } from "./harness/browser";

useBrowser();

/** Text that does not compress. */
const noise = (bytes: number) =>
  `Array.from({ length: ${bytes / 10_000} }, () => crypto.getRandomValues(new Uint8Array(10000)).toBase64()).join("")`;

/** Lets the page's time pass until the condition holds. */
async function passUntil(page: Page, condition: () => boolean, stepMs = 5000) {
  await expect.poll(async () => condition() || (await page.clock.fastForward(stepMs), false)).toBe(true);
}

test("events go out by themselves, and an idle page sends nothing", async () => {
  const { mock, page } = await visit("", { hasFakeClock: true });
  await page.evaluate("console.log('one')");
  await page.clock.fastForward(5000);
  await expect.poll(() => mock.logged()).toEqual(["one"]);
  const sent = mock.tries.length;
  await page.clock.runFor(30_000);
  await flush(page);
  expect(mock.tries).toHaveLength(sent);
});

test("a segment is tried again with growing waits and as the server asks, and later ones wait their turn", async () => {
  const { mock, page } = await visit("", { hasFakeClock: true });
  await flush(page);
  const failures = [{ status: 503 }, "cut", { status: 500 }, { status: 429, headers: { "retry-after": "100" } }];
  mock.reply = () => failures.shift();
  mock.tries.length = 0;
  await page.evaluate("console.log('one'), void playhead.flush(), console.log('two'), void playhead.flush()");
  await passUntil(page, () => failures.length === 0, 500);
  await passUntil(page, () => mock.logged().length === 2);

  const [{ index }] = mock.tries;
  expect(mock.tries.map((it) => it.index - index)).toEqual([0, 0, 0, 0, 0, 1]);
  // On the page's fake clock, and only from below.
  [1000, 2000, 4000, 100_000].forEach((leastMs, failure) =>
    expect(mock.tries[failure + 1].triedAt - mock.tries[failure].triedAt).toBeGreaterThanOrEqual(leastMs),
  );
});

test("offline, the queue is bounded. What it held arrives later, followed by a snapshot and the word of a loss", async () => {
  const { mock, page, context } = await visit("<p></p>", { hasFakeClock: true });
  await context.setOffline(true);
  for (let step = 1; step <= 12; step++) {
    await page.evaluate(`document.querySelector("p").dataset.noise = ${noise(600_000)}; console.log(${step})`);
    await page.clock.fastForward(5000);
    await page.clock.runFor(100);
  }
  await page.evaluate(`document.querySelector("p").outerHTML = "<p>Back again</p>"`);
  await context.setOffline(false);
  await passUntil(page, () => mock.snapshots().length > 1 && mock.text.includes("Back again"));
  await flush(page);

  expect(mock.logged()[0]).toBe("1");
  expect(mock.logged()).not.toContain("12");
  expect(mock.segments.map(({ index }) => index)).toEqual([...mock.segments.keys()]);
  expect(mock.losses()).toEqual(["queue"]);
});

test("a closing page sends its last events, even hundreds of kilobytes, and what was still on its way", async () => {
  const { mock, page } = await visit("<ul></ul>");
  await flush(page);
  mock.reply = () => "hang";
  await page.evaluate("console.log('on its way'), void playhead.flush()");
  await expect.poll(() => mock.text).toContain("on its way");
  mock.reply = () => undefined;
  await page.evaluate(`document.querySelector("ul").innerHTML = "<li>A mug".repeat(1000); console.log("last words")`);
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => mock.logged()).toEqual(["on its way", "last words"]);
  await expect.poll(() => mock.distinct("final")).toEqual([true]);
  expect([mock.text.match(/A mug/g).length >= 1000, mock.losses()]).toEqual([true, []]);
});

test("what is too large for a closing page is sent by the tab's next page", async () => {
  const { mock, page } = await visit("<p></p>");
  await flush(page);
  await page.evaluate(`onbeforeunload = () => void (document.querySelector("p").dataset.noise = ${noise(100_000)}); 0`);
  await page.reload();
  await sessionOf(page);
  await flush(page);
  expect(mock.text.includes("data-noise")).toBe(true);
  const indexes = new Set(mock.segments.map(({ index }) => index));
  expect([indexes.size, mock.losses()]).toEqual([Math.max(...indexes) + 1, []]);
  expect(await page.evaluate("Object.keys(sessionStorage).join()")).not.toContain("unsent");
});

test("a page looks for leftovers once, and leaves its own once", async () => {
  const { page, url } = await visit("<p></p>", { routes: { "/plain": "No script here" } });
  await page.addInitScript(`for (const method of ["getItem", "setItem"]) {
    const original = Storage.prototype[method];
    Storage.prototype[method] = function (name, value) {
      if (name.includes("unsent")) sessionStorage.calls = (sessionStorage.calls ?? "") + method + " ";
      return original.call(this, name, value);
    };
  }`);
  await page.reload();
  await sessionOf(page);
  await flush(page);
  await page.evaluate(`onbeforeunload = () => void (document.querySelector("p").dataset.noise = ${noise(100_000)}); 0`);
  await page.goto(`${url}/plain`);
  expect(await page.evaluate("sessionStorage.calls")).toBe("getItem setItem ");
});

test("what a page could not deliver while the server was down is sent by the next", async () => {
  const { mock, page, url } = await visit("", { routes: { "/plain": "No script here" } });
  await flush(page);
  mock.reply = () => ({ status: 503 });
  mock.tries.length = 0;
  await page.evaluate("console.log('held back'), void playhead.flush()");
  await expect.poll(() => mock.tries.length, { timeout: 10_000 }).toBeGreaterThan(1);
  await page.waitForTimeout(200);
  await page.goto(`${url}/plain`);
  await expect.poll(() => mock.tries.some(({ final }) => final)).toBe(true);
  mock.reply = () => undefined;
  await page.goto(url);
  await expect.poll(() => mock.logged()).toContain("held back");
});

test("a closing page that has too much to send or to leave says so", async () => {
  const { mock, page, url } = await visit("<p></p>", { routes: { "/plain": "No script here" } });
  await flush(page);
  await page.evaluate(`onbeforeunload = () => void (document.querySelector("p").dataset.noise = ${noise(500_000)}); 0`);
  await page.goto(`${url}/plain`);
  await expect.poll(() => mock.losses()).toEqual(["closing"]);
});

test("a page that is hidden sends at once", async () => {
  const { mock, page } = await visit("", { hasFakeClock: true });
  await flush(page);
  await page.clock.pauseAt(Date.now() + 60_000);
  // A headless browser never hides a page.
  await page.evaluate(`Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: "hidden" } });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }))`);
  await expect
    .poll(() => mock.data("activity", { action: "visibility" }))
    .toEqual([{ action: "visibility", state: "hidden" }]);
});

test("a storm of changes pauses the replay and nothing else, and a snapshot follows", async () => {
  const { mock, page } = await visit("<p></p>", { hasFakeClock: true });
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.evaluate(`(async () => {
    for (let change = 0; change < 400; change++) await (document.querySelector("p").title = change + "x".repeat(100000));
    document.querySelector("p").outerHTML = "<p>Calm again</p>";
    console.log("in the storm");
  })()`);
  await page.clock.resume();
  await passUntil(page, () => mock.snapshots().length === 2);
  expect(mock.data("replay", { type: 3 }).length).toBeLessThan(60);
  expect([mock.logged(), mock.losses()]).toEqual([["in the storm"], ["replay-storm"]]);
  expect(JSON.stringify(mock.snapshots()[1])).toContain("Calm again");
});

test("a flood of logs is cut short, and leaves the other channels alone", async () => {
  const { mock, page } = await visit("<button>Buy</button>");
  await page.evaluate("for (let line = 0; line < 500; line++) console.debug('x'.repeat(10000))");
  await page.click("button");
  await flush(page);
  expect(mock.logged().length).toBeLessThan(500);
  expect([mock.data("activity", { action: "click" }).length, mock.losses()]).toEqual([1, ["flood"]]);
});

test("a page with too many elements has no replay until it shrinks", async () => {
  const { mock, page } = await visit("<p hidden></p>", { hasFakeClock: true });
  await page.evaluate(
    "playhead.stop(); document.querySelector('p').innerHTML = '<i></i>'.repeat(26000); playhead.start()",
  );
  await passUntil(page, () => mock.losses().includes("replay-size"));
  expect(mock.snapshots()).toHaveLength(1);
  await page.evaluate("document.querySelector('p').remove()");
  await passUntil(page, () => mock.snapshots().length === 2);
});

test("a segment that the server calls bad is dropped, and a snapshot mends the replay", async () => {
  const { mock, page } = await visit("<p></p>", { hasFakeClock: true });
  mock.reply = (segment) => (segment.tags?.attempt && !mock.text.includes('"refusal"') ? { status: 400 } : undefined);
  await page.evaluate("document.querySelector('p').append('Lost')");
  await page.evaluate("playhead.setTags({ attempt: '1' }), playhead.flush()");
  await passUntil(page, () => mock.snapshots().length === 2);
  expect(mock.tries.length - mock.segments.length).toBe(1);
  expect([mock.losses(), mock.segments.findLast(({ tags }) => tags).tags]).toEqual([["refusal"], { attempt: "1" }]);
  expect((await replayed(mock.data("replay"), "(page) => page.body.textContent")).result).toBe("Lost");
});

test.each([
  ["erased", { status: 200, body: { isStored: false } }, false],
  ["refused", { status: 403 }, true],
])("a page that hears %s sends no more", async (_, reply, resumesOnReload) => {
  const { mock, page } = await visit("", { hasFakeClock: true });
  await flush(page);
  mock.reply = () => reply;
  mock.tries.length = 0;
  await page.evaluate("console.log('one'), playhead.flush(), console.log('two'), playhead.flush()");
  await page.clock.fastForward(120_000);
  await page.keyboard.press("a");
  await page.evaluate("console.log('three'), playhead.flush()");
  expect([mock.tries.length, await currentSession(page)]).toEqual([1, undefined]);
  expect(await page.evaluate("JSON.stringify(localStorage).includes('whole')")).toBe(resumesOnReload);
});

test("a session that the server calls over gives way to a new one", async () => {
  const { mock, page } = await visit("", { hasFakeClock: true });
  const first = await sessionOf(page);
  mock.reply = ({ sessionId }) => (sessionId === first ? { status: 409 } : undefined);
  await page.evaluate("console.log('one'), playhead.flush()");
  await page.clock.fastForward(2000);
  await page.keyboard.press("a");
  const second = await sessionOf(page, first);
  await expect.poll(() => mock.snapshots(second).length).toBe(1);
});
