import { expect, test } from "vitest";
import { coverageOf, dataOf, recordingPage, replayed, useBrowser } from "./harness";

useBrowser();

test("what a page sends by itself is checked, and the recording goes on", async () => {
  const { page, stop } = await recordingPage(
    "<button>Go</button><iframe src='/inner'></iframe>",
    {},
    { "/inner": "<p>In" },
  );
  const send = (frame, message) =>
    frame.evaluate((it) => window[Object.keys(window).find((name) => name.startsWith("__playheadEmit"))](it), message);
  const logged = (source) =>
    JSON.stringify({ type: "console", time: 0, data: { source, level: "error", args: ["forged"] } });
  for (const message of [7, "{", logged("exception")]) await send(page, message);
  await send(page.frames()[1], logged("page-error"));
  await page.click("button");

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("forged");
  expect(dataOf(recording, "activity", { action: "click" })).toHaveLength(1);
  expect(coverageOf(recording).capture).toBe("partial: The page sent malformed messages, which were left out.");
});

test("a page's false clock and its refused CSS rule do not disturb replay", async () => {
  const { page, stop } = await recordingPage("<style></style><h1>Before</h1>");
  await page.evaluate("Date.now = () => 5; performance.now = () => NaN; JSON.stringify = null");
  await expect(page.evaluate("document.styleSheets[0].insertRule('no rule')")).rejects.toThrow("Failed to parse");
  await page.evaluate("document.querySelector('h1').textContent = 'After'");

  const recording = await stop();
  expect(await (await replayed(recording)).frame.locator("h1").textContent()).toBe("After");
  expect(Object.keys(coverageOf(recording))).toEqual(["replay", "console", "network"]);
});

test.each([
  ["too large", "x".repeat(30_000), "an event had more than 20000 bytes"],
  ["too deep", "<div>".repeat(130), "an event had more than 256 levels"],
  [
    "not to be read",
    "<script>Object.defineProperty(Element.prototype, 'attributes', { value: null })</script>",
    "the recorder failed in this page",
  ],
])("a page that is %s ends replay alone", async (_, html, reason) => {
  const options = { limits: { maxSnapshotBytes: 20_000 } };
  const { page, url, stop } = await recordingPage("<h1>Fine</h1>", options, { "/next": `<button>Go</button>${html}` });
  await page.goto(`${url}/next`);
  await page.click("button");

  const recording = await stop();
  const { replayStoppedAtMs } = recording.environment;
  expect(coverageOf(recording).replay).toBe(
    `partial: Replay stops at ${(replayStoppedAtMs / 1000).toFixed(1)} s: ${reason}.`,
  );
  expect(dataOf(recording, "replay", { type: 2 })).toHaveLength(1);
  expect(dataOf(recording, "activity", { action: "click" })).toHaveLength(1);
});

test("at an overall limit the page is let go, and what came before is kept", async () => {
  const { page, session, stop } = await recordingPage("<h1>Fine</h1>", { limits: { maxEvents: 40 } });
  await page.evaluate("for (let count = 0; count < 100; count++) console.log(count)");
  await session.ended;

  const recording = await stop();
  expect(recording.events).toHaveLength(40);
  expect(dataOf(recording, "console")[0].args).toEqual([0]);
  expect(coverageOf(recording).capture).toContain("its limit of 40 events");
});

test("a closed page gives what was captured", async () => {
  const { page, stop, seen } = await recordingPage("<button>Go</button>");
  await page.click("button");
  await seen("activity", { action: "click" });
  await page.close();

  const recording = await stop();
  expect(dataOf(recording, "activity", { action: "click" })).toHaveLength(1);
  expect(coverageOf(recording).capture).toContain("the page was closed");
});

test("a page that does not answer cannot keep a capture from stopping", async () => {
  const { page, stop, seen } = await recordingPage("<h1>Fine</h1>", { stopTimeoutMs: 200 });
  await seen("replay", { type: 2 });
  await Promise.all([page.waitForEvent("dialog"), page.evaluate("void setTimeout(alert)")]);

  const recording = await stop();
  expect(dataOf(recording, "replay", { type: 2 })).toHaveLength(1);
  expect(coverageOf(recording).capture).toContain("the page did not answer");
});
