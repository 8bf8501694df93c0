import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { assemble, Session } from "../src";
import { coverageOf, dataOf } from "./harness";
import { logged, nested, newSession, PAGE_URL, snapshot, typed } from "./sessions";

const START = Date.parse("2026-03-02T09:00:00.000Z");
const MIB = 2 ** 20;

beforeEach(() => void vi.useFakeTimers({ now: START }));
afterEach(() => void vi.useRealTimers());

describe("the clock", () => {
  test("events are ordered by when they happened, and a false time counts as now", () => {
    const session = newSession({ url: "https://user:pass@shop.example/cart#top" });
    vi.advanceTimersByTime(1000);
    const times = {
      late: START + 900.25,
      early: START + 100,
      before: START - 50,
      future: START + 9000,
      old: 5,
      none: NaN,
    };
    for (const [name, time] of Object.entries(times)) session.add("console", logged(name), time);
    vi.advanceTimersByTime(500);

    const recording = session.finish();
    expect(recording).toMatchObject({
      startedAt: "2026-03-02T09:00:00.000Z",
      durationMs: 1500,
      url: `${PAGE_URL}#top`,
    });
    expect(recording.events.map(({ seq, atMs, data }) => `${seq} ${atMs} ${data.args}`)).toEqual([
      ...["0 0 before", "1 100 early", "2 900.3 late"],
      ...["3 1000 future", "4 1000 old", "5 1000 none"],
    ]);
  });

  test("replay keeps its order, and its timestamps are on the same clock", () => {
    const session = newSession();
    vi.advanceTimersByTime(1000);
    session.add("replay", { ...snapshot(), timestamp: 1 }, START + 700);
    session.add("replay", typed("a"), START + 200);

    expect(dataOf(session.finish(), "replay")).toMatchObject([
      { type: 2, timestamp: START + 700 },
      { type: 3, timestamp: START + 700 },
    ]);
  });
});

describe("a pause", () => {
  const meta = () => ({ type: 4, data: { href: PAGE_URL, width: 800, height: 600 } });

  test("is left out of the clock, of replay's timestamps and of the time limit", () => {
    const session = newSession();
    session.cover("console", "complete", "All of it.");
    vi.advanceTimersByTime(1000);
    session.pause();
    session.add("console", logged("before"), START + 900);
    vi.advanceTimersByTime(600_000);
    session.resume();
    session.add("console", logged("during"), Date.now() - 1);
    session.add("replay", typed("of the old DOM"));
    vi.advanceTimersByTime(200);
    session.add("replay", meta());
    session.add("replay", snapshot());
    vi.advanceTimersByTime(298_799);
    expect(session.hasEnded).toBe(false);
    vi.advanceTimersByTime(1);
    expect(session.hasEnded).toBe(true);

    const recording = session.finish();
    expect(recording.events).toMatchObject([
      { atMs: 900, data: logged("before") },
      { atMs: 1200, data: { type: 4, timestamp: START + 1200 } },
      { atMs: 1200, data: { type: 2, timestamp: START + 1200 } },
    ]);
    expect(recording.environment).not.toHaveProperty("replayStoppedAtMs");
    expect(coverageOf(recording).console).toBe("partial: Messages during a pause are not recorded.");
  });

  test("that no snapshot follows ends replay", () => {
    const session = newSession();
    session.add("replay", snapshot());
    vi.advanceTimersByTime(1000);
    session.pause();
    session.resume();
    vi.advanceTimersByTime(1000);

    expect(coverageOf(session.finish()).replay).toBe("partial: Replay stops at 1.0 s: no snapshot followed a pause.");
  });

  test("outlasts a restart", () => {
    const first = newSession();
    vi.advanceTimersByTime(1000);
    first.pause();
    const second = new Session({ state: JSON.parse(JSON.stringify(first.state)), events: [] });
    vi.advanceTimersByTime(600_000);
    second.add("console", logged("during"));

    expect(second.hasEnded).toBe(false);
    expect(second.finish()).toMatchObject({ durationMs: 1000, events: [] });
  });
});

describe("a comment", () => {
  test("is an activity at the moment that it reports", () => {
    const session = newSession();
    vi.advanceTimersByTime(1000);
    const { annotationId, atMs } = session.annotate({ body: "Wrong total" });

    expect(session.finish().events).toStrictEqual([
      {
        seq: 0,
        atMs,
        type: "activity",
        data: { action: "annotation", annotationId, body: "Wrong total", anchor: null },
      },
    ]);
    expect(atMs).toBe(1000);
    expect(() => session.annotate({ body: "Late" })).toThrow("the comment was not kept: capture has ended");
  });

  test.each([
    ["no text", { body: " " }, "body must be a text of 1 to 10000 characters"],
    ["too much text", { body: "a".repeat(10_001) }, "body must be a text of 1 to 10000 characters"],
    ["a large anchor", { body: "a", anchor: { selector: "€".repeat(11_000) } }, "at most 32768 bytes"],
  ])("with %s is refused", (_, annotation, message) => {
    expect(() => newSession().annotate(annotation)).toThrow(message);
  });
});

describe("limits", () => {
  test("five minutes end it, even if nothing happens", async () => {
    const session = newSession();
    vi.advanceTimersByTime(299_999);
    session.add("console", logged("kept"));
    vi.advanceTimersByTime(60_000);
    await session.ended;
    session.add("console", logged("late"));

    const recording = session.finish();
    expect(recording).toMatchObject({ durationMs: 300_000, events: [{ atMs: 299_999 }] });
    expect(coverageOf(recording).capture).toContain("its limit of 300.0 s");
  });

  test("five minutes end it on a machine that slept through its timer", () => {
    const session = newSession();
    vi.setSystemTime(START + 400_000);
    session.add("console", logged("late"));

    expect(session.finish()).toMatchObject({ durationMs: 300_000, events: [] });
  });

  test("45,000 events end it", () => {
    const session = newSession();
    for (let count = 0; count <= 45_000; count++) session.add("activity", { count });

    const recording = session.finish();
    expect(recording.events.at(-1)).toMatchObject({ seq: 44_999, data: { count: 44_999 } });
    expect(coverageOf(recording).capture).toContain("its limit of 45000 events");
  });

  test("10 MiB end replay, and 12 MiB of UTF-8 end the rest", () => {
    const session = newSession();
    session.add("replay", snapshot());
    for (let count = 0; count < 4; count++) {
      vi.advanceTimersByTime(1000);
      session.add("replay", typed("€".repeat(MIB)));
    }
    session.add("replay", typed("small"));
    for (let count = 0; count < 10; count++) session.add("console", logged("€".repeat(MIB / 4)));

    const recording = session.finish();
    expect(recording.events.map(({ type }) => type)).toEqual([...Array(4).fill("replay"), ...Array(3).fill("console")]);
    expect(recording.environment.replayStoppedAtMs).toBe(4000);
    expect(coverageOf(recording)).toMatchObject({
      replay: "partial: Replay stops at 4.0 s: it reached its limit of 10 MiB.",
      capture: "partial: Capture stopped at 4.0 s: it reached its limit of 12 MiB. Earlier events are kept.",
    });
  });

  test.each([
    ["6 MiB", snapshot({ text: "a".repeat(6 * MIB) })],
    ["500000 values", snapshot({ list: Array(500_000).fill(0) })],
    ["100000 values", { type: 3, data: { source: 1, positions: Array(100_000).fill(0) } }],
    ["256 levels", snapshot({ list: nested(100_000) })],
  ])("a replay event of more than %s ends replay", (limit, event) => {
    const session = newSession();
    session.add("replay", event);
    session.add("replay", snapshot());
    session.add("console", logged("kept"));

    const recording = session.finish();
    expect(recording.events).toMatchObject([{ type: "console" }]);
    expect(coverageOf(recording).replay).toBe(`unavailable: Replay stops at 0.0 s: an event had more than ${limit}.`);
  });

  test.each([
    ["1 MiB", logged(...Array(5).fill("a".repeat(MIB / 4)))],
    ["100000 values", logged(Array(100_000).fill(0))],
    ["256 levels", logged(nested(255))],
  ])("another event of more than %s is left out", (limit, event) => {
    const session = newSession();
    session.cover("console", "complete", "All of it.");
    session.add("console", event);
    session.add("console", logged("kept"));

    const recording = session.finish();
    expect(dataOf(recording, "console")).toEqual([logged("kept")]);
    const said = `partial: The console event at 0.0 s had more than ${limit}, and was left out.`;
    expect(coverageOf(recording)).toMatchObject({ console: said, capture: said });
  });
});

describe("a store", () => {
  function memory() {
    const saved = { state: undefined, events: [] };
    const copy = (value) => JSON.parse(JSON.stringify(value));
    const store = {
      appendEvent: (event) => void saved.events.push(copy(event)),
      saveState: (state) => void (saved.state = copy(state)),
    };
    return { saved, store };
  }

  test("holds masked events, from which a session goes on within its limits", () => {
    const { saved, store } = memory();
    const first = newSession({ limits: { maxEvents: 2 } }, store);
    first.add("console", logged("token=abc"));
    expect(dataOf(saved, "console")).toEqual([logged("token=[redacted]")]);
    expect(coverageOf(assemble(saved)).capture).toBe("partial: Capture was cut off before it was stopped.");

    vi.advanceTimersByTime(2000);
    const second = new Session(saved, store);
    for (const word of ["second", "third"]) second.add("console", logged(word));

    const recording = second.finish();
    expect(recording).toMatchObject({
      id: first.state.id,
      events: [{ atMs: 0 }, { atMs: 2000, data: logged("second") }],
    });
    expect(assemble(saved)).toEqual(recording);
  });

  test("lets a session that goes on tell styles and secrets from other nodes", () => {
    const { saved, store } = memory();
    const style = { id: 2, tagName: "style", childNodes: [{ id: 3, textContent: "" }] };
    const meta = { id: 4, tagName: "meta", attributes: { name: "csrf-token" } };
    newSession({ privacy: { maskText: true } }, store).add("replay", snapshot({ id: 1, childNodes: [style, meta] }));

    const second = new Session(saved);
    const texts = [{ id: 3, value: "p { top: 0 }" }];
    second.add("replay", {
      type: 3,
      data: { source: 0, texts, attributes: [{ id: 4, attributes: { content: "a" } }] },
    });

    expect(dataOf(second.finish(), "replay")[1].data).toMatchObject({
      texts: [{ value: "p { top: 0 }" }],
      attributes: [{ attributes: { content: "[redacted]" } }],
    });
  });

  test("that fails ends the session, which keeps its events", async () => {
    const full = () => Promise.reject(new Error("the disk is full"));
    const session = newSession({}, { appendEvent: full, saveState() {} });
    session.add("console", logged("kept"));
    await session.ended;

    const recording = session.finish();
    expect(recording.events).toHaveLength(1);
    expect(coverageOf(recording).capture).toContain("it could not be stored (the disk is full)");
  });
});

test("a gap that never closes lasts to the end", () => {
  const session = newSession();
  for (const url of ["https://a.example/", "https://b.example/", PAGE_URL, "http://shop.example/cart"]) {
    vi.advanceTimersByTime(1000);
    session.visit(url);
  }
  vi.advanceTimersByTime(1000);

  const recording = session.finish();
  expect(recording.environment.originGaps).toEqual([
    { fromMs: 1000, toMs: 3000 },
    { fromMs: 4000, toMs: 5000 },
  ]);
  expect(coverageOf(recording).navigation).toContain("The page left at 1.0 s, 4.0 s.");
});

test.each([
  [{ url: "file:///notes.html" }, 'url: "file:///notes.html" is not an http or https address'],
  [{ origins: ["pay.example"] }, 'origins: "pay.example" is not an http or https address'],
  [{ origins: [..."abcde"].map((name) => `https://${name}.example`) }, "origins: at most 4 beside the page's own"],
  [{ limits: { maxMs: 0 } }, "limits.maxMs must be a whole number above 0"],
  [{ privacy: { maskTexts: true } }, "privacy.maskTexts is none of maskText, maskInputs, networkBodies"],
  [{ privacy: { maskText: "yes" } }, "privacy.maskText must be true or false"],
])("the options %j are refused", (options, message) => {
  expect(() => newSession(options)).toThrow(message);
});
