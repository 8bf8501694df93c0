import { expect, test } from "vitest";
import { waterfallSpan } from "../src/model/paging";
import { type Exchange, headersOf, lastEventOf, requestAt } from "../src/model/requests";
import { statusOf } from "../src/model/summary";
import { network, present, timelineOf } from "./events";

function exchangesOf(...events: [atMs: number, data: object][]): Exchange[] {
  const { lists } = timelineOf(events.map(([atMs, data]) => network(atMs, { requestId: "1", ...data })));
  return lists.network.map((entry) => present(entry.exchange));
}

test("a request tells only what had happened by then", () => {
  const [exchange] = exchangesOf(
    [100, { phase: "request", method: "GET", url: "/cart" }],
    [300, { phase: "response", status: 500, responseHeaders: { server: "shop" } }],
    [700, { phase: "finished", status: null, url: null, responseBody: "broken" }],
  );
  const known = (atMs: number): unknown[] => {
    const request = requestAt(present(exchange), atMs);
    return [request.url, statusOf(request), request.isFailure, request.field("responseBody"), request.durationMs];
  };
  expect(known(299)).toEqual(["/cart", "pending", false, undefined, undefined]);
  expect(known(300)).toEqual(["/cart", "500", true, undefined, undefined]);
  expect(known(700)).toEqual(["/cart", "500", true, "broken", 600]);
});

test("a redirect is two requests, and the second tells how the first ended", () => {
  const [first, second] = exchangesOf(
    [0, { phase: "request", url: "/old" }],
    [40, { phase: "request", url: "/new", redirectResponse: { status: 302 } }],
    [90, { phase: "finished", status: 200 }],
  );
  expect(requestAt(present(first), 39).status).toBeUndefined();
  expect(requestAt(present(first), 40)).toMatchObject({ url: "/old", status: 302, endMs: 40 });
  expect(requestAt(present(second), 90)).toMatchObject({ url: "/new", status: 200, durationMs: 50 });
});

test.each([
  ["no answer", [{ phase: "failed", error: "net::ERR_FAILED", status: null }], true],
  ["a 404", [{ phase: "finished", status: 404 }], true],
  ["a 399", [{ phase: "finished", status: 399 }], false],
  [
    "an answer cut short",
    [
      { phase: "response", status: 200 },
      { phase: "failed", error: "net::ERR_ABORTED" },
    ],
    false,
  ],
  ["a hidden status", [{ phase: "timing", status: 0 }], false],
])("with %s, whether it failed is known", (_, phases, isFailure) => {
  const [exchange] = exchangesOf([0, { phase: "request" }], ...phases.map((data): [number, object] => [5, data]));
  expect(requestAt(present(exchange), Infinity).isFailure).toBe(isFailure);
});

test("messages belong to their connection, and change nothing that it tells", () => {
  const opening: [number, object][] = [
    [0, { phase: "request", method: "GET", url: "/live", resourceType: "WebSocket" }],
    [20, { phase: "response", status: 101 }],
  ];
  const [exchange, ...others] = exchangesOf(
    ...opening,
    [30, { phase: "message", url: "/other", direction: "sent", requestBody: "ping", bytes: 4 }],
    [40, { phase: "message", direction: "received", bodyOmitted: "binary", bytes: 9 }],
  );
  const request = requestAt(present(exchange), Infinity);
  expect(others).toEqual([]);
  expect(exchange?.messages.map(({ atMs }) => atMs)).toEqual([30, 40]);
  expect(request).toMatchObject({ url: "/live", status: 101, endMs: undefined, isFailure: false });
  expect([request.field("requestBody"), request.field("bodyOmitted")]).toEqual([undefined, undefined]);
  expect(lastEventOf(present(exchange)).atMs).toBe(40);
});

test("a connection that opened before the recording is one request, of no known length", () => {
  const message = { phase: "message", url: "/live", direction: "received", responseBody: "tick" };
  const [exchange, ...others] = exchangesOf([10, message], [20, message], [30, { phase: "failed", error: "reset" }]);
  const [open, closed] = [requestAt(present(exchange), 20), requestAt(present(exchange), 30)];
  expect([others.length, exchange?.messages.length]).toEqual([0, 2]);
  expect([open.url, statusOf(open), open.field("responseBody")]).toEqual(["/live", "open", undefined]);
  expect([statusOf(closed), closed.error, closed.durationMs]).toEqual(["closed", "reset", undefined]);
});

test("timing entries are requests of their own, which began before they were reported", () => {
  const entry = { requestId: null, phase: "timing", name: "/logo.png", durationMs: 30 };
  const requests = exchangesOf([100, entry], [200, entry]).map((it) => requestAt(it, Infinity));
  expect(requests).toMatchObject([
    { url: "/logo.png", startMs: 70, endMs: 100 },
    { url: "/logo.png", startMs: 170, endMs: 200 },
  ]);
});

test("a waterfall does not give away when a pending request will end", () => {
  const phases = [
    network(100, { requestId: "1", phase: "request" }),
    network(900, { requestId: "1", phase: "failed" }),
  ];
  const { lists } = timelineOf(phases);
  expect(waterfallSpan(lists.network, 400)).toEqual({ fromMs: 100, toMs: 400 });
  expect(waterfallSpan(lists.network, 5000)).toEqual({ fromMs: 100, toMs: 900 });
});

test("headers come as an object or as pairs", () => {
  expect(headersOf({ age: 5 })).toEqual([["age", "5"]]);
  expect(headersOf([{ name: "age", value: "5" }])).toEqual([["age", "5"]]);
  expect(headersOf(null)).toBeUndefined();
});
