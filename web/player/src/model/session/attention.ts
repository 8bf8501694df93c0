// When the visitor used which tab, and when they did nothing. It is kept of each recording that has been read, and
// guessed of the others.

import type { RecordingEvent } from "@playhead/recording";
import { EventType } from "@rrweb/types";
import { isError } from "../console";
import { idleBetween, isAction } from "../idle";
import { fieldsOf, numberOf } from "../json";
import type { Span } from "../sorted";
import { isCarried, usedAtMs } from "../tabs";
import type { Lane, Plan } from "./plan";

/** Times closer than this to the one before are left out, so that a day's fit in memory. */
const GRAIN_MS = 250;

/** Times on a recording's own clock. */
export interface Attention {
  /** The tab was in front. */
  uses: number[];
  /** An action or a failure. */
  stirs: number[];
  /** Of the first snapshot. */
  snapshotMs?: number;
}

export interface Turn {
  atMs: number;
  lane: Lane;
}

function isFailure({ type, data }: RecordingEvent): boolean {
  if (type === "console") return isError(data);
  const { phase, status } = fieldsOf(data);
  return type === "network" && (phase === "failed" || (numberOf(status) ?? 0) >= 400);
}

function note(times: number[], atMs: number): void {
  if (atMs - (times.at(-1) ?? -Infinity) >= GRAIN_MS) times.push(atMs);
}

export function attentionOf(events: RecordingEvent[]): Attention {
  const attention: Attention = { uses: [], stirs: [] };
  let [isHidden, pageUrl]: [boolean, unknown] = [false, undefined];
  for (const event of events) {
    const { type, data, action, state } = fieldsOf(event.data);
    // A new snapshot of the same page may be taken in the background.
    const isNewPage = event.type === "replay" && type === EventType.Meta && fieldsOf(data).href !== pageUrl;
    if (isNewPage) pageUrl = fieldsOf(data).href;
    if (event.type === "replay" && type === EventType.FullSnapshot) attention.snapshotMs ??= event.atMs;
    if (isCarried(event)) continue;
    if (isAction(event) || isFailure(event)) note(attention.stirs, event.atMs);

    const isByHand = event.type === "activity" && action === "click";
    const isShown = event.type === "activity" && action === "visibility" && state === "visible";
    if (isByHand || action === "visibility") isHidden = state === "hidden";
    // A page that is left reports itself hidden, which says nothing of the next.
    if (action === "document-unload") isHidden = false;
    const usedMs = isNewPage || isByHand || isShown ? event.atMs : usedAtMs(event);
    if (usedMs !== undefined && !isHidden) note(attention.uses, Math.max(0, usedMs));
  }
  return attention;
}

/** Each time that another tab comes to the front. An unread recording with a page counts as used at both its ends. */
export function turnsOf({ lanes }: Plan, known: ReadonlyMap<string, Attention>): Turn[] {
  const uses = lanes.flatMap((lane) =>
    lane.parts.flatMap(({ id, fromMs, durationMs, hasPage }) =>
      (known.get(id)?.uses ?? (hasPage ? [0, durationMs] : [])).map((atMs) => ({ atMs: fromMs + atMs, lane })),
    ),
  );
  return uses.sort((left, right) => left.atMs - right.atMs).filter(({ lane }, index) => lane !== uses[index - 1]?.lane);
}

/** Where no tab has an action or a failure. Of a gap, or a recording that was never read, that is not known. */
export function idleOf({ parts, lanes, durationMs }: Plan, known: ReadonlyMap<string, Attention>): Span[] {
  const busy: Span[] = parts.flatMap(
    ({ id, fromMs, toMs }) =>
      known.get(id)?.stirs.map((atMs) => ({ fromMs: fromMs + atMs, toMs: fromMs + atMs })) ?? { fromMs, toMs },
  );
  busy.push(...lanes.flatMap(({ gaps }) => gaps.filter(({ isWithinPart }) => !isWithinPart)));
  busy.sort((left, right) => left.fromMs - right.fromMs).push({ fromMs: durationMs, toMs: durationMs });
  const stretches: Span[] = [];
  let lastMs = 0;
  for (const { fromMs, toMs } of busy) {
    const stretch = idleBetween(lastMs, fromMs);
    if (stretch) stretches.push(stretch);
    lastMs = Math.max(lastMs, toMs);
  }
  return stretches;
}
