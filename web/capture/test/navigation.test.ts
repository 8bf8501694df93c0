import { expect, test } from "vitest";
import { startCapture } from "../src/playwright";
import {
  capturing,
  coverageOf,
  dataOf,
  newPage,
  recordingPage,
  redirect,
  replayed,
  serve,
  useBrowser,
} from "./harness";

useBrowser();

const steps = (recording) =>
  dataOf(recording, "activity", { action: expect.stringMatching(/^(document-|navigation)/) }).map(({ action, url }) =>
    `${action} ${url ? new URL(url).pathname : ""}`.trim(),
  );

test("a recording that starts on a blank page follows loads and routes", async () => {
  const url = await serve({
    "/": redirect("/one"),
    "/one": "<h1>One</h1><iframe src='/two'></iframe>",
    "/two": "<h1>Two</h1>",
  });
  const { page, stop, seen } = await capturing(await newPage(), { url });
  await page.goto(url);
  await seen("activity", { action: "navigation" });
  await seen("activity", { phase: "finished" });
  await page.goto(`${url}/two`);
  await seen("activity", { action: "navigation" }, 2);
  await seen("activity", { phase: "finished" }, 2);
  await page.evaluate("location.hash = 'part'; history.pushState(null, '', '/three')");

  const recording = await stop();
  expect(steps(recording)).toEqual([
    ...["document-start /one", "navigation /one", "document-unload"],
    ...["document-start /two", "navigation /two", "navigation /three"],
  ]);
  const loading = dataOf(recording, "activity", { action: "loading" }).filter(({ phase }) => phase !== "networkIdle");
  const load = (first, path) =>
    ["started", "DOMContentLoaded", "load", "finished"].map((phase) => ({
      action: "loading",
      phase,
      url: url + (phase === "started" ? first : path),
    }));
  expect(loading).toStrictEqual([...load("/", "/one"), ...load("/two", "/two")]);
  expect(Object.keys(coverageOf(recording))).toEqual(["replay", "console", "network"]);
  expect(recording.environment).toStrictEqual({
    userAgent: await page.evaluate("navigator.userAgent"),
    viewport: { width: 1000, height: 600 },
    source: "playwright",
    limits: { maxMs: 300_000, maxBytes: 12_582_912, maxSnapshotBytes: 6_291_456, maxEvents: 45_000 },
    captureOrigins: [url],
    trust: expect.stringContaining("untrusted"),
  });

  const left = recording.events.find(({ data }) => data.action === "document-unload");
  expect(await (await replayed(recording, left.atMs)).frame.locator("h1").textContent()).toBe("One");
  expect(await (await replayed(recording)).frame.locator("h1").textContent()).toBe("Two");
});

async function roundTrip(isApproved: boolean) {
  const routes = {};
  const other = await serve(routes);
  const options = { origins: isApproved ? [other] : [] };
  const own = { "/out": redirect(`${other}/away`), "/back": "<h1>Back</h1>" };
  const { page, url, stop, seen } = await recordingPage("<h1>Home</h1>", options, own);
  routes["/away"] = `<a href="/return">elsewhere</a><script>console.log("elsewhere"); fetch("/elsewhere")</script>`;
  routes["/return"] = redirect(`${url}/back`);
  await page.goto(`${url}/out`);
  // A page can call the binding by itself.
  await page.evaluate(`window[Object.keys(window).find((name) => name.startsWith("__playheadEmit"))](
    JSON.stringify({ type: "console", time: 0, data: { source: "page-error", level: "error", args: ["elsewhere"] } }))`);
  await page.click("a");
  await seen("activity", { action: "navigation", url: `${url}/back` });
  return { url, other, recording: await stop() };
}

test("nothing is recorded outside the approved origins, and the gap is reported", async () => {
  const { url, other, recording } = await roundTrip(false);

  expect(JSON.stringify(recording)).not.toContain("elsewhere");
  expect(JSON.stringify(recording)).not.toContain(`${other}/`);
  expect(steps(recording)).toEqual(["document-start /", "document-unload", "document-start /back", "navigation /back"]);
  expect(dataOf(recording, "network", { url: `${url}/out` })).toMatchObject([
    { phase: "request" },
    { phase: "finished", status: 302, bodyOmitted: "Redirected out of the approved origins" },
  ]);
  expect(dataOf(recording, "network", { url: `${url}/back` })[0]).toMatchObject({ redirectResponse: null });
  expect(coverageOf(recording)).toMatchObject({
    navigation: expect.stringMatching(/^partial: Nothing is recorded outside the approved origins/),
    console: expect.stringMatching(/^partial/),
  });
  const [gap, ...others] = recording.environment.originGaps;
  expect([gap.fromMs > 0, gap.toMs > gap.fromMs, gap.toMs <= recording.durationMs, others]).toEqual([
    true,
    true,
    true,
    [],
  ]);
  expect(await (await replayed(recording)).frame.locator("h1").textContent()).toBe("Back");
});

test("an approved origin is recorded like the page's own", async () => {
  const { url, other, recording } = await roundTrip(true);

  expect(steps(recording)).toContain("document-start /away");
  expect(dataOf(recording, "console", { source: "debugger" })).toMatchObject([{ args: ["elsewhere"] }]);
  expect(dataOf(recording, "console", { source: "page-error" })).toMatchObject([{ args: ["elsewhere"] }]);
  expect(dataOf(recording, "network", { url: `${other}/elsewhere` })).not.toEqual([]);
  expect(recording.environment.captureOrigins).toEqual([url, other]);
  expect(coverageOf(recording).navigation).toBeUndefined();
});

test("a page that returns from the browser's cache gets a new snapshot", async () => {
  const { page, stop } = await recordingPage("<h1>Home</h1>");
  // Playwright turns that cache off.
  await page.evaluate(`dispatchEvent(new PageTransitionEvent("pagehide", { persisted: true }));
    dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }))`);

  const recording = await stop();
  expect(steps(recording)).toEqual(["document-start /", "document-unload", "document-start /", "navigation /"]);
  expect(dataOf(recording, "replay", { type: 2 })).toHaveLength(2);
});

test("a stopped capture leaves later pages alone, and another can follow it", async () => {
  const { page, stop } = await recordingPage("<button>Go</button>");
  const first = await stop();
  await page.reload();
  expect(await page.evaluate("Object.getOwnPropertyNames(window).filter((name) => /playhead/.test(name))")).toEqual([]);

  const next = await startCapture(page);
  await page.click("button");
  expect(dataOf(await next.stop(), "activity", { action: "click" })).toHaveLength(1);
  expect(await stop()).toEqual(first);
});

test("a blank page needs the address that it will open", async () => {
  await expect(startCapture(await newPage())).rejects.toThrow('url: "about:blank" is not an http or https address');
});
