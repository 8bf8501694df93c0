import { expect, test } from "vitest";
import { flush, replayed, useBrowser, visit } from "./harness/browser";
import { answer } from "./harness/http";

useBrowser();

test("the first segment says what holds for the session, and a later one only what has changed", async () => {
  const { mock, page, url } = await visit("<h1>Mugs</h1>");
  await flush(page);
  await page.evaluate("console.log('later'), playhead.flush()");
  expect(mock.segments[0]).toMatchObject({
    index: 0,
    url: `${url}/`,
    sentAt: expect.any(Number),
    privacy: { maskInputs: true, maskText: false, networkBodies: false },
    environment: {
      source: "sdk",
      userAgent: expect.stringContaining("Chrome"),
      viewport: { width: 1000, height: 600 },
    },
  });
  expect(mock.segments[0].coverage.map(({ channel }) => channel)).toEqual(["replay", "console", "network"]);
  expect(mock.segments.at(-1)).not.toHaveProperty("privacy");

  await page.evaluate("playhead.setTags({ release: 7, note: 'x'.repeat(600) }), playhead.flush()");
  expect(mock.segments.at(-1).tags).toEqual({ release: "7", note: "x".repeat(500) });
});

test("the replay plays the page and its changes, also one that is too large for a single event", async () => {
  const { mock, page } = await visit("<h1>Mugs</h1><ul></ul><iframe srcdoc='<p>In a frame'></iframe>");
  await page.evaluate(`{
    document.querySelector("h1").textContent = "Bowls";
    document.querySelector("ul").innerHTML = Array.from({ length: 6000 }, (_, n) => "<li>" + n).join("");
  }`);
  await flush(page);
  const read = "(page) => page.querySelector('h1').outerHTML + page.querySelector('ul').outerHTML";
  const shown = await page.evaluate(`(${read})(document)`);
  expect(await replayed(mock.data("replay"), read)).toEqual({ result: shown, warnings: [] });
  expect(Math.max(...mock.data("replay", { type: 3 }).map(({ data }) => data.adds?.length ?? 0))).toBe(2000);
  expect(mock.text).not.toContain("In a frame");
});

test("clicks and routes are activities, and a place on the page is no route", async () => {
  const { mock, page, url } = await visit('<button data-testid="buy"><b>Buy</b></button>');
  await page.click("b");
  await page.evaluate(`history.pushState(0, "", "/cart"); history.replaceState(1, ""); location.hash = "top"`);
  await page.evaluate(`location.hash = "/orders/7"`);
  await flush(page);
  expect(mock.data("activity", { action: "click" })).toMatchObject([{ tag: "BUTTON", testId: "buy", label: "Buy" }]);
  expect(mock.data("activity", { action: "document-start" })).toHaveLength(1);
  const routes = mock.data("activity", { action: "navigation" }).map((data) => data.url.replace(url, ""));
  expect(routes).toEqual(["/", "/cart", "/cart#/orders/7"]);
});

test("errors, rejections and console.error have the page's stack, and the page still sees them", async () => {
  const script = `function pay() { throw new TypeError("no card"); }
async function load() { throw new Error("no stock"); }
function complain() { console.error("no luck", { a: 1 }); }`;
  const routes = { "/app.js": answer("text/javascript", script) };
  const { mock, page, url, errors } = await visit('<script src="/app.js"></script>', { routes });
  const printed = page.waitForEvent("console");
  await page.evaluate("complain(); console.warn('low', 3); setTimeout(pay); void load()");
  await expect.poll(() => errors.toSorted()).toEqual(["no card", "no stock"]);
  expect((await printed).text()).toContain("no luck");
  await flush(page);

  const topOf = (first: string) => {
    const [{ level, source, args, stackTrace }] = mock.data("console").filter((data) => data.args[0] === first);
    return { level, source, text: args[1].split("\n", 2).join("\n"), frame: stackTrace?.callFrames[0] };
  };
  expect(topOf("Uncaught")).toEqual({
    level: "error",
    source: "exception",
    text: `TypeError: no card\n    at pay (${url}/app.js:1:24)`,
    frame: { functionName: "pay", url: `${url}/app.js`, lineNumber: 0, columnNumber: 23 },
  });
  expect(topOf("Uncaught (in promise)")).toMatchObject({ frame: { functionName: "load", lineNumber: 1 } });
  expect(topOf("no luck")).toMatchObject({ text: "[Object]", frame: { functionName: "complain", lineNumber: 2 } });
  expect(topOf("low")).toEqual({ level: "warn", source: "page-fallback", text: "3", frame: undefined });
});

const API = {
  "/json": answer("application/json; charset=utf-8", '{"stock":3}'),
  "/broken": answer("text/html", "<p>Sorry", 500),
  "/cut": (request) => request.socket.destroy(),
  "/hang": () => {},
  "/endless": (_, response) => response.writeHead(200, { "content-type": "text/plain" }).write("x".repeat(40_000)),
};

const XHR = `const xhr = (method, url, body, then) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.onloadend = () => resolve(request.responseText);
  request.open(method, url);
  request.send(body);
  then?.(request);
});`;

/** Each request with its phases merged, as the server does. */
function requestsOf(mock) {
  const merged = new Map();
  for (const data of mock.data("network")) merged.set(data.requestId, { ...merged.get(data.requestId), ...data });
  return [...merged.values()].map((request) => ({ ...request, url: new URL(request.url).pathname }));
}

test("fetch and XHR have their method, status and time, and no bodies, headers or uploads of the SDK", async () => {
  const { mock, page } = await visit("", { routes: API });
  const seen = await page.evaluate(`(async () => { ${XHR}
    const headers = { "x-note": "in-a-header" };
    const stopper = new AbortController();
    return [
      await (await fetch("/json", { method: "post", body: "in-a-body", headers })).text(),
      (await fetch(new Request("/broken", { method: "DELETE" }))).status,
      await fetch(new URL("/cut", location)).catch((error) => error.name),
      await Promise.all([fetch("/hang", stopper), stopper.abort()]).catch((error) => error.name),
      await xhr("PUT", "/json", "in-a-body"),
      await xhr("GET", "/cut"),
      await xhr("GET", "/hang", null, (request) => request.abort()),
    ];
  })()`);
  expect(seen).toEqual(['{"stock":3}', 500, "TypeError", "AbortError", '{"stock":3}', "", ""]);
  await flush(page);
  await flush(page);
  const summaries = requestsOf(mock).map((it) => [it.resourceType, it.method, it.url, it.phase, it.status, it.error]);
  expect(summaries).toEqual([
    ["Fetch", "POST", "/json", "finished", 200, null],
    ["Fetch", "DELETE", "/broken", "finished", 500, null],
    ["Fetch", "GET", "/cut", "failed", null, "TypeError: Failed to fetch"],
    ["Fetch", "GET", "/hang", "failed", null, "net::ERR_ABORTED"],
    ["XHR", "PUT", "/json", "finished", 200, null],
    ["XHR", "GET", "/cut", "failed", null, "net::ERR_FAILED"],
    ["XHR", "GET", "/hang", "failed", null, "net::ERR_ABORTED"],
  ]);
  expect(requestsOf(mock)[0]).toMatchObject({ mimeType: "application/json", durationMs: expect.any(Number) });
  expect(mock.text).not.toMatch(/in-a-body|in-a-header|stock/);
});

test("a project that wants bodies gets the short and readable ones", async () => {
  const { mock, page } = await visit("", { routes: API, config: { networkBodies: true } });
  await page.evaluate(`(async () => { ${XHR}
    await (await fetch("/json", { method: "POST", body: new URLSearchParams({ item: "mug" }) })).json();
    await xhr("POST", "/json", "x".repeat(20000));
    await fetch("/broken");
    await fetch("/endless");
  })()`);
  await expect.poll(() => flush(page).then(() => mock.data("network", { phase: "finished" }).length)).toBe(4);
  expect(requestsOf(mock)).toMatchObject([
    { requestBody: "item=mug", responseBody: '{"stock":3}', bodyOmitted: null },
    { requestBody: "x".repeat(16_384), requestBodyTruncated: true, responseBody: '{"stock":3}' },
    { responseBody: null, bodyOmitted: "Not JSON, plain text or a form" },
    { responseBody: null, bodyOmitted: expect.stringContaining("longer than") },
  ]);
});

test("a failed fetch that the page does not handle is still an unhandled rejection", async () => {
  const { page, errors } = await visit("", { routes: API });
  await page.evaluate("void fetch('/cut')");
  await expect.poll(() => errors).toEqual(["Failed to fetch"]);
});

test("the entries for the Web Vitals follow the document's start, though they came before the SDK", async () => {
  const { mock, page } = await visit("<h1>Mugs</h1><button>Buy</button>");
  await expect.poll(() => page.evaluate("performance.getEntriesByType('paint').length")).toBe(2);
  await page.click("button");
  const types = () => flush(page).then(() => mock.data("performance").map(({ entryType }) => entryType));
  const wanted = ["navigation", "paint", "largest-contentful-paint", "first-input"];
  await expect.poll(types).toEqual(expect.arrayContaining(wanted));
  const events = mock.segments.flatMap((segment) => segment.events);
  expect(events.toSorted((one, other) => one.timestamp - other.timestamp)[0].data.action).toBe("document-start");
});
