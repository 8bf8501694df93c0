import type { EventType, Recording, RecordingEvent } from "@playhead/recording";
import { type Timeline, buildTimeline } from "../src/model/timeline";
import type { Work } from "../src/model/work";

type Unnumbered = Omit<RecordingEvent, "seq">;

const eventOf =
  (type: EventType) =>
  (atMs: number, data: unknown): Unnumbered => ({ atMs, type, data });

export const activity = eventOf("activity");
export const network = eventOf("network");
export const replay = eventOf("replay");
export const timing = eventOf("performance");

export function logged(atMs: number, level: string, message: string, source: string = "debugger"): Unnumbered {
  return { atMs, type: "console", data: { level, source, args: [message] } };
}

export function snapshot(atMs: number): Unnumbered {
  return replay(atMs, { type: 2, data: {} });
}

/** Takes the events in order. */
export function recordingOf(events: Unnumbered[], fields: Partial<Recording> = {}): Recording {
  return {
    schemaVersion: 1,
    id: "recording",
    startedAt: "2026-03-02T09:00:00.000Z",
    durationMs: 60_000,
    mode: "session",
    url: "https://shop.example/",
    environment: {},
    privacy: { maskText: false, maskInputs: false, networkBodies: true },
    coverage: [],
    events: events.map((event, seq) => ({ seq, ...event })),
    ...fields,
  };
}

export function finish<T>(work: Work<T>): T {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

export function timelineOf(events: Unnumbered[]): Timeline {
  return finish(buildTimeline(recordingOf(events)));
}

export function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("the value is absent");
  return value;
}
