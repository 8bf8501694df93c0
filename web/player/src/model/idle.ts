import type { RecordingEvent } from "@playhead/recording";
import { EventType, IncrementalSource } from "@rrweb/types";
import { fieldsOf } from "./json";
import type { Span } from "./sorted";
import { isCarried } from "./tabs";
import { type Work, visitEach } from "./work";

const SHORTEST_IDLE_MS = 5000;
/** Long enough to see what an action led to. */
const KEPT_AFTER_MS = 2000;
const KEPT_BEFORE_MS = 1000;
const BY_A_PERSON: unknown[] = [
  IncrementalSource.MouseMove,
  IncrementalSource.MouseInteraction,
  IncrementalSource.Scroll,
  IncrementalSource.ViewportResize,
  IncrementalSource.Input,
  IncrementalSource.TouchMove,
  IncrementalSource.Drag,
  IncrementalSource.Selection,
];

export function isAction(event: RecordingEvent): boolean {
  if (isCarried(event)) return false;
  if (event.type !== "replay") return event.type === "activity";
  const { type, data } = fieldsOf(event.data);
  return type === EventType.IncrementalSnapshot
    ? BY_A_PERSON.includes(fieldsOf(data).source)
    : type === EventType.FullSnapshot;
}

/** What may be skipped between two actions, if they are far enough apart. */
export function idleBetween(earlierMs: number, laterMs: number): Span | undefined {
  if (laterMs - earlierMs < SHORTEST_IDLE_MS) return undefined;
  return { fromMs: earlierMs + KEPT_AFTER_MS, toMs: laterMs - KEPT_BEFORE_MS };
}

/** Stretches without an action or a failure. In a recording without actions, such as a HAR, without any event. */
export function* idleStretches(events: RecordingEvent[], failing: Set<number>, durationMs: number): Work<Span[]> {
  const [stretches, hasActions] = [[] as Span[], events.some(isAction)];
  let lastMs = 0;
  const wake = (atMs: number): void => {
    const stretch = idleBetween(lastMs, atMs);
    if (stretch) stretches.push(stretch);
    lastMs = atMs;
  };
  yield* visitEach(events, (event) => {
    if (!hasActions || isAction(event) || failing.has(event.seq)) wake(event.atMs);
  });
  wake(durationMs);
  return stretches;
}
