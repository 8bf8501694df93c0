import { describe, expect, test } from "vitest";
import { failuresAround, groupLabel, groupMarks, pointMarks } from "../src/model/markers";
import { summaryOf } from "../src/model/summary";
import { buildTimeline } from "../src/model/timeline";
import { activity, logged, network, present, recordingOf, replay, snapshot, timelineOf, timing } from "./events";

const checkout = timelineOf([
  snapshot(0),
  activity(100, { action: "click", tag: "BUTTON", testId: "pay", label: "Pay" }),
  network(110, { phase: "request", requestId: "1", method: "POST", url: "https://shop.example/pay" }),
  network(400, { phase: "response", requestId: "1", status: 502 }),
  logged(400, "error", "Declined"),
  network(450, { phase: "finished", requestId: "1", status: 502 }),
  timing(3000, { entryType: "longtask", name: "self", durationMs: 80 }),
]);

describe("the timeline", () => {
  test("has a row for each event but a replay's, and one for all phases of a request", () => {
    const channels = checkout.lists.everything.map((entry) => entry.channel);
    expect(channels).toEqual(["environment", "activity", "network", "console", "performance"]);
    expect([0, 2, 3, 4, 5, 99].map((seq) => checkout.entryOf(seq)?.seq)).toEqual([undefined, 2, 2, 4, 2, undefined]);
  });

  test("marks a failed request where it started and where it failed", () => {
    const marks = checkout.marks.map(({ kind, seq }) => `${kind} ${seq}`);
    expect(marks).toEqual(["activity 1", "network 2", "failure 3", "failure 4", "performance 6"]);
  });

  test("counts once an exception that the debugger and the page both report", () => {
    const { failures, lists } = timelineOf([
      logged(10, "error", "Uncaught Error: no total", "page-error"),
      logged(12, "error", "Error: no total\n    at sum", "exception"),
      logged(5000, "error", "Uncaught Error: no total", "page-error"),
    ]);
    expect(failures.map((failure) => failure.seq)).toEqual([1, 2]);
    expect(lists.console).toHaveLength(3);
  });

  test.each([null, 7, "text", [], [null], { args: 5, toString: 1, action: {}, requestId: {}, status: "x" }])(
    "describes events whose data is %j",
    (data) => {
      const types = ["activity", "console", "network", "performance", "replay"] as const;
      const { everything } = timelineOf(types.map((type) => ({ atMs: 1, type, data }))).lists;
      const titles = everything.map((entry) => summaryOf(entry, Infinity).title);
      expect(titles).toEqual(["Recorded in", "Activity", "message", "Request", "Timing"]);
    },
  );

  test("is built in many short steps", () => {
    const events = Array.from({ length: 10_000 }, (_, index) => logged(index, "log", "tick"));
    expect([...buildTimeline(recordingOf(events))].length).toBeGreaterThanOrEqual(200);
  });
});

describe("idle time", () => {
  const click = { action: "click" };

  test("lies between actions, whatever the page does by itself", () => {
    const mutation = replay(9000, { type: 3, data: { source: 0 } });
    const { idle } = timelineOf([
      activity(1000, click),
      mutation,
      logged(9500, "log", "poll"),
      activity(58_000, click),
    ]);
    expect(idle).toEqual([{ fromMs: 3000, toMs: 57_000 }]);
  });

  test("never hides a failure", () => {
    const { idle } = timelineOf([activity(0, click), logged(30_000, "error", "late"), activity(60_000, click)]);
    expect(idle).toEqual([
      { fromMs: 2000, toMs: 29_000 },
      { fromMs: 32_000, toMs: 59_000 },
    ]);
  });

  test("lies between any events of a recording without actions", () => {
    expect(timelineOf([network(4000, {}), network(59_000, {})]).idle).toEqual([{ fromMs: 6000, toMs: 58_000 }]);
  });
});

describe("markers", () => {
  test("are grouped where dense, and labelled", () => {
    expect(groupMarks(checkout.marks, 500).map(groupLabel)).toEqual([
      "4 events from 0:00.1: 2 failures, 1 action, 1 network",
      "Performance: Long task, at 0:03.0",
    ]);
  });

  test("of one instant stay together however wide the bar is", () => {
    expect(groupMarks(checkout.marks, 0).map((group) => group.marks.length)).toEqual([1, 1, 2, 1]);
  });

  test("of points say so, alone or together", () => {
    const points = [5000, 100, 120].map((atMs) => ({ id: `${atMs}`, atMs, label: `note ${atMs}` }));
    expect(groupMarks(pointMarks(points), 50).map(groupLabel)).toEqual([
      "Point: note 100; note 120 (2 from 0:00.1)",
      "Point: note 5000, at 0:05.0",
    ]);
  });

  test("of failures are stepped through one by one at an equal time", () => {
    const around = (atMs: number, seq?: number) =>
      failuresAround(checkout.failures, { atMs, seq }).map((it) => it?.seq);
    expect(around(0)).toEqual([undefined, 3]);
    expect(around(400, 3)).toEqual([undefined, 4]);
    expect(around(400, 4)).toEqual([3, undefined]);
    expect(around(401)).toEqual([4, undefined]);
  });
});

test("a row describes an action, and hides a masked value", () => {
  const typed = { action: "input", tag: "INPUT", name: "city", value: "Lyon" };
  const { lists } = timelineOf([activity(1, typed), activity(2, { ...typed, valueMasked: true })]);
  const texts = [present(checkout.entryOf(1)), ...lists.activity].map((entry) => summaryOf(entry, Infinity).text);
  expect(texts).toEqual(["“Pay”", "input[name=city] → “Lyon”", "input[name=city] → (masked)"]);
});
