// A point is in its thread's context if it was added there, and among the events if it was made while recording.

import type { Asset, RecordingFrame, Thread } from "@playhead/client";
import type { Recording } from "@playhead/recording";
import { useMemo } from "react";

export interface Place {
  x: number;
  y: number;
}

export interface ThreadPoint {
  id: string;
  /** As drawn in its pin, so it stays when others are deleted. A point that was made while recording has none. */
  number?: number;
  body: string;
  place?: Place;
  frame?: RecordingFrame;
  /** The version of an image that it came with. */
  assetId?: unknown;
  /** Names the image that it is on. */
  captureId?: string;
  /** It has an id, and is no event of the recording, which would keep its comment. */
  isDeletable?: boolean;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Each has the number after the one before it. The server states a number where a removal has left a gap. */
function annotationsOf({ context: { annotations } }: Thread): (Record<string, unknown> & { number: number })[] {
  let last = 0;
  return (Array.isArray(annotations) ? annotations : []).map(fieldsOf).map((fields) => {
    const { number } = fields;
    last = typeof number === "number" && Number.isSafeInteger(number) && number > last ? number : last + 1;
    return { ...fields, number: last };
  });
}

export function nextPointNumber(thread: Thread): number {
  return (annotationsOf(thread).at(-1)?.number ?? 0) + 1;
}

/** Clients may put anything in a context, so each part is checked. */
function addedPoints(thread: Thread): ThreadPoint[] {
  return annotationsOf(thread).flatMap(({ id, number, body, anchor, assetId, recordingFrame }) => {
    if (typeof body !== "string") return [];
    const { x, y } = fieldsOf(fieldsOf(anchor).screenshotPoint);
    const { recordingId, atMs } = fieldsOf(recordingFrame);
    return {
      id: typeof id === "string" ? id : String(number),
      number,
      body,
      place: typeof x === "number" && typeof y === "number" ? { x, y } : undefined,
      frame: typeof recordingId === "string" && typeof atMs === "number" ? { recordingId, atMs } : undefined,
      assetId,
      isDeletable: typeof id === "string",
    };
  });
}

function recordedPoints({ id: recordingId, events }: Recording): ThreadPoint[] {
  const points: ThreadPoint[] = [];
  for (const { type, atMs, data } of events) {
    if (type !== "activity") continue;
    const { action, annotationId: id, body } = fieldsOf(data);
    if (action !== "annotation" || typeof id !== "string") continue;
    points.push({ id, body: typeof body === "string" ? body : "", frame: { recordingId, atMs } });
  }
  return points;
}

function imageOf({ id, assetId, frame }: ThreadPoint, latest: Asset[], versions: Asset[]): Asset | undefined {
  const named = [...latest, ...versions].find((it) => it.id === assetId || it.recordingFrame?.annotationId === id);
  if (named || !frame || !assetId) return named;
  // A share link cannot list versions, and the latest names only its last point. The others are told by their moment.
  const alike = latest.filter(
    ({ recordingFrame: it }) => it?.annotationId && it.recordingId === frame.recordingId && it.atMs === frame.atMs,
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/** `versions` are those of all the thread's media. */
export function pointsOf(thread: Thread, versions: Asset[], recorded: ThreadPoint[] = []): ThreadPoint[] {
  const byId = new Map<string, ThreadPoint>();
  for (const point of [...recorded, ...addedPoints(thread)]) {
    const twin = byId.get(point.id);
    byId.set(point.id, { ...point, frame: point.frame ?? twin?.frame, isDeletable: point.isDeletable && !twin });
  }
  return [...byId.values()].map((point) => ({
    ...point,
    captureId: imageOf(point, thread.assets, versions)?.captureId,
  }));
}

export function usePoints(
  thread: Thread | undefined,
  recording: Recording | undefined,
  versions: Asset[] | undefined,
): ThreadPoint[] {
  const recorded = useMemo(() => (recording ? recordedPoints(recording) : []), [recording]);
  return useMemo(() => (thread ? pointsOf(thread, versions ?? [], recorded) : []), [thread, recorded, versions]);
}
