import { EventEmitter } from "node:events";
import { expect, test, vi } from "vitest";
import { Session, watchDebugger } from "../src";
import { capturing, coverageOf, dataOf, newPage, serve, useBrowser, WAIT } from "./harness";
import { environment } from "./sessions";

useBrowser();

async function openPage() {
  const [url, page] = await Promise.all([serve({ "/": "<p>Hello" }), newPage()]);
  await page.goto(url);
  return { url, page };
}

test("a debugger that is refused leaves the page's hooks, and its reason", async () => {
  const { page } = await openPage();
  vi.spyOn(page.context(), "newCDPSession").mockRejectedValue(new Error("another debugger is attached"));
  const { stop } = await capturing(page);
  await page.evaluate("console.info('heard')");

  const recording = await stop();
  expect(dataOf(recording, "console")).toEqual([{ level: "info", args: ["heard"], source: "page-fallback" }]);
  expect(coverageOf(recording).debugger).toBe("partial: The debugger did not attach: another debugger is attached");
});

test.each([
  ["in order", "request 302 redirect 502 failure", 502],
  ["before their request", "302 502 request redirect failure", 502],
  ["after the failure", "request redirect failure 302 502", 502],
  ["only for the redirect", "request redirect failure 302", null],
])("statuses that come %s go to the right hop", async (_, order, status) => {
  const [url, browser] = ["http://127.0.0.1/", new EventEmitter()];
  const session = Session.start({ url, environment });
  const send = async () => ({ frameTree: { frame: { id: "top", url } } });
  await watchDebugger({ send, on: (name, listener) => browser.on(name, listener) }, session);
  const request = { wallTime: Date.now() / 1000, request: { url, method: "GET", headers: {} }, initiator: {} };
  const events = {
    request: ["requestWillBeSent", request],
    redirect: ["requestWillBeSent", { ...request, redirectResponse: { status: 302, url }, redirectHasExtraInfo: true }],
    failure: ["loadingFailed", { errorText: "net::ERR_FAILED" }],
  };
  for (const word of order.split(" ")) {
    const [name, event] = events[word] ?? ["responseReceivedExtraInfo", { statusCode: Number(word) }];
    browser.emit(`Network.${name}`, { requestId: "1", timestamp: 1, ...event });
  }

  expect(dataOf(session.finish(), "network", { phase: "failed" })).toMatchObject([{ status }]);
});

test("any `send` and `on` will do, and a lost event or debugger is reported", async () => {
  const { url, page } = await openPage();
  const cdp = await page.context().newCDPSession(page);
  const listeners = new Map();
  const on = (name, listener) => cdp.on(name, listeners.set(name, listener).get(name));
  const session = Session.start({ url, environment });
  const watch = await watchDebugger({ send: (method, params) => cdp.send(method, params), on }, session);
  const detailOf = (name) => session.state.coverage.find(({ channel }) => channel === name)?.detail;

  listeners.get("Runtime.consoleAPICalled")({ type: "log" });
  await expect.poll(() => detailOf("debugger"), WAIT).toContain("lost (Runtime.consoleAPICalled)");
  await cdp.send("Runtime.evaluate", { expression: "console.log('after')" });
  watch.lost("canceled by the user");

  const recording = session.finish();
  expect(dataOf(recording, "console")).toMatchObject([{ args: ["after"] }]);
  expect(coverageOf(recording).console).toBe(
    "partial: The debugger was detached before the end: canceled by the user.",
  );
});
