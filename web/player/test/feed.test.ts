import { describe, expect, test } from "vitest";
import { coverageFor, withoutFailures } from "../src/model/coverage";
import { pageAround } from "../src/model/paging";
import { listsOfHits, patternOf, search } from "../src/model/search";
import { FIRST_VIEW, type View, revealing } from "../src/model/view";
import { finish, logged, network, present, timelineOf } from "./events";

const timeline = timelineOf([
  logged(10, "log", "Total (net): $5"),
  network(20, { phase: "request", requestId: "1", url: "/pay", requestHeaders: { "x-trace": "a1" } }),
  network(90, { phase: "finished", requestId: "1", error: null, responseBody: "out of stock" }),
]);

describe("search", () => {
  const found = (query: string, untilMs: number = Infinity): number[] => {
    const hits = finish(search(timeline.lists.everything, present(patternOf(query))));
    return listsOfHits(hits, untilMs).everything.map((entry) => entry.seq);
  };

  test("takes its text literally, in any case", () => {
    expect(found(" total (NET): $ ")).toEqual([0]);
    expect(found(".*")).toEqual([]);
    expect(patternOf("  ")).toBeUndefined();
  });

  test("reads headers and bodies, and not the names of an event's fields", () => {
    expect([found("x-trace"), found("stock"), found("error")]).toEqual([[1], [1], []]);
  });

  test("finds nothing in a phase that is still to come", () => {
    expect([found("stock", 89), found("stock", 90)]).toEqual([[], [1]]);
  });
});

describe("opening an event", () => {
  const request = timeline.entryOf(1);
  const after = (view: Partial<View>): View => revealing({ ...FIRST_VIEW, ...view }, request, 20);

  test("keeps a tab and a search that show it", () => {
    expect(after({ query: "pay" })).toMatchObject({ tab: "everything", query: "pay", anchor: "playhead" });
  });

  test("leaves a tab, a search or a page that hides it", () => {
    expect(after({ tab: "console", query: "total", anchor: 300 })).toMatchObject({
      tab: "network",
      query: "",
      anchor: "selection",
    });
    expect(after({ query: "stock", scope: "playhead" }).query).toBe("");
  });
});

test.each([
  [-1, 250, 0, 100],
  [99, 250, 0, 100],
  [100, 250, 100, 200],
  [999, 250, 200, 250],
  [5, 0, 0, 0],
])("row %i of %i is on the page from %i to %i", (index, count, from, to) => {
  expect(pageAround(index, count)).toEqual({ from, to, count });
});

test("a tab's coverage has its own channel, even if unstated, and what cut the whole capture", () => {
  const coverage = ["console", "capture"].map((channel) => ({ channel, status: "partial" }));
  const lines = coverageFor("network", coverage).map(({ channel, status }) => `${channel}: ${status}`);
  expect(lines).toEqual(["network: not stated", "capture: partial"]);
});

test.each([
  [{ console: "complete", network: "complete" }, "No failure captured"],
  [{ console: "partial", network: "complete" }, "No failure captured (partial)"],
  [{ console: "unavailable", network: "partial" }, "Failures unknown: no console coverage"],
  [{ replay: "complete" }, "Failures unknown: no console and network coverage"],
])("without a failure, the coverage %j reads %j", (statuses, text) => {
  expect(withoutFailures(Object.entries(statuses).map(([channel, status]) => ({ channel, status })))).toBe(text);
});
