import { expect, test } from "vitest";
import { flush, replayed, useBrowser, visit } from "./harness/browser";
import { answer, serve } from "./harness/http";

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
  const { mock, page } = await visit("<h1>Mugs</h1><ul></ul>");
  await page.evaluate(`{
    document.querySelector("h1").textContent = "Bowls";
    document.querySelector("ul").innerHTML = Array.from({ length: 6000 }, (_, n) => "<li>" + n).join("");
  }`);
  await flush(page);
  const read = "(page) => page.querySelector('h1').outerHTML + page.querySelector('ul').outerHTML";
  const shown = await page.evaluate(`(${read})(document)`);
  expect(await replayed(mock.data("replay"), read)).toEqual({ result: shown, warnings: [] });
  expect(Math.max(...mock.data("replay", { type: 3 }).map(({ data }) => data.adds?.length ?? 0))).toBe(2000);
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

test("an error has the debug ids that the scripts of its stack have registered", async () => {
  const [first, second, unused] = [1, 2, 3].map((digit) => `0a1b2c3d-0000-4000-8000-00000000000${digit}`);
  const script = (registry: string, id: string, code = "") =>
    answer("text/javascript", `(window.${registry} ||= {})[new Error().stack] = "${id}"; ${code}`);
  const routes = {
    "/a.js": script("_sentryDebugIds", first, "function pay() { throw new Error('no card'); }"),
    "/b.js": script("_debugIds", second, "function order() { pay(); } function complain() { console.error('oh'); }"),
    "/a.js.js": script("_debugIds", unused),
  };
  const markup = Object.keys(routes).map((path) => `<script src="${path}"></script>`);
  const { mock, page, url, errors } = await visit(markup.join(""), { routes });
  await page.evaluate("console.error('from nowhere'); complain(); setTimeout(order)");
  await expect.poll(() => errors).toEqual(["no card"]);
  await flush(page);
  const [ofA, ofB] = [
    { url: `${url}/a.js`, debugId: first },
    { url: `${url}/b.js`, debugId: second },
  ];
  expect(mock.data("console").map(({ debugIds }) => debugIds ?? [])).toEqual([[], [ofB], [ofA, ofB]]);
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

test("of the headers, only those for tracing are recorded, also where a library's wrapper adds them", async () => {
  const headers = { "X-Request-Id": "req-7", "x-note": "in-a-header", "access-control-allow-origin": "*" };
  const routes = { "/traced": answer("text/plain", "", 200, headers) };
  const library = `<script>
    const [{ send }, inner] = [XMLHttpRequest.prototype, fetch];
    XMLHttpRequest.prototype.send = function () { this.setRequestHeader("b3", "added-1"); send.call(this); };
    window.fetch = (url, init) => (init?.headers?.push?.(["b3", "added-2"]), inner(url, init));
  </script>`;
  const [{ mock, page }, other] = [await visit(library, { routes }), await serve(routes)];
  const printed: string[] = [];
  page.on("console", (message) => printed.push(message.text()));
  await page.evaluate(`(async () => {
    const headers = { TraceParent: "00-ab-cd-01", authorization: "in-a-header", baggage: "in-a-header" };
    await fetch("/traced", { headers });
    await fetch(new Request("/traced", { headers }));
    await fetch("/traced", { headers: Object.entries(headers) });
    await fetch("/traced", { headers: { "no name": "" } }).catch(() => {});
    await new Promise((onloadend) => {
      const request = Object.assign(new XMLHttpRequest(), { onloadend });
      request.open("GET", "/traced");
      for (const header of Object.entries(headers)) request.setRequestHeader(...header);
      request.send();
    });
    await new Promise((onloadend) => {
      const request = Object.assign(new XMLHttpRequest(), { onloadend });
      request.open("GET", "${other}/traced");
      request.setRequestHeader = () => {};
      request.send();
    });
  })()`);
  await flush(page);
  const [sent, answered] = [{ traceparent: "00-ab-cd-01" }, { "x-request-id": "req-7" }];
  expect(requestsOf(mock).map((it) => [it.requestHeaders, it.responseHeaders])).toEqual([
    [sent, answered],
    [sent, answered],
    [{ ...sent, b3: "added-2" }, answered],
    [{}, undefined],
    [{ ...sent, b3: "added-1" }, answered],
    [{}, {}],
  ]);
  expect(printed).toEqual([]);
  expect(mock.text).not.toContain("in-a-header");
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
