// Which of a session's recordings to hold in memory at a moment.

import { type Span, countWhile } from "../sorted";
import type { Lane, Part, Plan } from "./plan";

/** How far the feed reaches to either side of the playhead, if the limits allow. */
const REACH_MS = 300_000;
const MOST_PARTS = 12;
const MOST_EVENTS = 60_000;
/** A picture is built from at most this many recordings. */
const MOST_IN_PICTURE = 4;
const MOST_RIVALS = 3;

function countStarted(parts: Part[], atMs: number): number {
  return countWhile(parts, ({ fromMs }) => fromMs <= atMs);
}

/**
 * The last recording that has a snapshot, and some of those after it. Those have either nothing for the picture, as
 * when a tab only polls, or a late segment's changes. Empty if the tab has no snapshot by then.
 */
export function pictureParts({ parts }: Lane, atMs: number): Part[] {
  const count = countStarted(parts, atMs);
  let base = count - 1;
  while (base >= 0 && !parts[base]?.hasPage) base--;
  return base < 0
    ? []
    : parts.slice(base, Math.min(count, base + MOST_IN_PICTURE)).filter((it) => it.hasPage || it.isReadable);
}

/** Other tabs' recordings that span the moment. Only their events tell whether one of those tabs was in front. */
export function rivalParts({ lanes }: Plan, shown: Lane, atMs: number): Part[] {
  return lanes
    .filter((lane) => lane !== shown)
    .flatMap(({ parts }) => parts[countStarted(parts, atMs) - 1] ?? [])
    .filter(({ isReadable, hasPage, toMs }) => isReadable && hasPage && toMs >= atMs)
    .slice(-MOST_RIVALS);
}

/** The needed ones, the next to begin, and then the nearest for as long as there is room. All are readable. */
export function windowAround({ parts }: Plan, atMs: number, needed: Part[]): Part[] {
  const readable = parts.filter(({ isReadable }) => isReadable);
  const next = readable[countStarted(readable, atMs)];
  const chosen = new Set([...needed.filter(({ isReadable }) => isReadable), ...(next ? [next] : [])]);
  let events = [...chosen].reduce((sum, { eventCount }) => sum + eventCount, 0);
  const distance = ({ fromMs, toMs }: Part): number => Math.max(0, fromMs - atMs, atMs - toMs);
  const near = readable.filter((part) => !chosen.has(part) && distance(part) <= REACH_MS);
  for (const part of near.sort((left, right) => distance(left) - distance(right))) {
    events += part.eventCount;
    if (chosen.size >= MOST_PARTS || events > MOST_EVENTS) break;
    chosen.add(part);
  }
  return [...chosen];
}

/** The time around a moment of which these recordings have every event. Absent if they lack some of the moment's. */
export function spanCovered({ parts, durationMs }: Plan, ids: ReadonlySet<string>, atMs: number): Span | undefined {
  const span = { fromMs: 0, toMs: durationMs };
  for (const { id, fromMs, toMs } of parts) {
    if (ids.has(id)) continue;
    if (fromMs > atMs) return { ...span, toMs: fromMs };
    if (toMs >= atMs) return undefined;
    span.fromMs = Math.max(span.fromMs, toMs);
  }
  return span;
}
