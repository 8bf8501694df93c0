import type { Recording, RecordingEvent, Size } from "@playhead/recording";
import { EventType } from "@rrweb/types";
import { fieldsOf, isObject, numberOf, textOf } from "./json";
import { type Span, clamp } from "./sorted";

export type { Size };

export interface Snapshot {
  seq: number;
  atMs: number;
  size: Size;
}

/** The little that the stage needs to know of the whole recording before its first frame. */
export interface Outline {
  snapshots: Snapshot[];
  pages: { atMs: number; url: string }[];
  /** From leaving a page until the next replay event. */
  absences: Span[];
  hasReplayEvents: boolean;
  cutoffMs: number | undefined;
}

const USUAL_SIZE: Size = { width: 1280, height: 720 };
const LONGEST_SIDE = 10_000;

export function sizeOf(value: unknown): Size | undefined {
  const [width, height] = [numberOf(fieldsOf(value).width), numberOf(fieldsOf(value).height)];
  if (!width || !height) return undefined;
  return { width: clamp(Math.round(width), 1, LONGEST_SIDE), height: clamp(Math.round(height), 1, LONGEST_SIDE) };
}

function pageUrl({ type, data }: RecordingEvent): string | undefined {
  if (!isObject(data)) return undefined;
  if (type === "replay") return data.type === EventType.Meta ? textOf(fieldsOf(data.data).href) : undefined;
  const opensPage = type === "activity" && (data.action === "navigation" || data.action === "document-start");
  return opensPage ? textOf(data.url) : undefined;
}

export function outlineOf({ events, environment, durationMs }: Recording): Outline {
  const { viewport, replayStoppedAtMs } = fieldsOf(environment);
  const outline: Outline = {
    snapshots: [],
    pages: [],
    absences: [],
    hasReplayEvents: false,
    cutoffMs: numberOf(replayStoppedAtMs),
  };
  let size = sizeOf(viewport) ?? USUAL_SIZE;
  let absence: Span | undefined;
  for (const event of events) {
    const url = pageUrl(event);
    if (url) outline.pages.push({ atMs: event.atMs, url });
    if (!absence && event.type === "activity" && fieldsOf(event.data).action === "document-unload") {
      absence = { fromMs: event.atMs, toMs: durationMs };
      outline.absences.push(absence);
    }
    if (event.type !== "replay") continue;
    if (absence) absence.toMs = event.atMs;
    absence = undefined;
    outline.hasReplayEvents = true;
    const { type, data } = fieldsOf(event.data);
    if (type === EventType.Meta) size = sizeOf(data) ?? size;
    if (type === EventType.FullSnapshot) outline.snapshots.push({ seq: event.seq, atMs: event.atMs, size });
  }
  return outline;
}

/** Whether the first events of a recording are enough to show its replay's first moment. */
export function holdsFirstFrame(opening: Recording): boolean {
  const [first, last] = [outlineOf(opening).snapshots[0], opening.events.at(-1)];
  return first !== undefined && last !== undefined && last.atMs > first.atMs;
}
