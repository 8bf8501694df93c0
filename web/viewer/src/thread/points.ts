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
  /** Counts through the thread, as its pin does. A point that was made while recording has none. */
  number?: number;
  body: string;
  place?: Place;
  frame?: RecordingFrame;
  /** Names the image that it is on. */
  captureId?: string;
}

type Found = ThreadPoint & { assetId?: unknown };

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function annotationsOf({ context: { annotations } }: Thread): unknown[] {
  return Array.isArray(annotations) ? annotations : [];
}

export function nextPointNumber(thread: Thread): number {
  return annotationsOf(thread).length + 1;
}

/** Clients may put anything in a context, so each part is checked. */
function addedPoints(thread: Thread): Found[] {
  return annotationsOf(thread).flatMap((annotation, index) => {
    const { id, body, anchor, assetId, recordingFrame } = fieldsOf(annotation);
    if (typeof body !== "string") return [];
    const { x, y } = fieldsOf(fieldsOf(anchor).screenshotPoint);
    const { recordingId, atMs } = fieldsOf(recordingFrame);
    return {
      id: typeof id === "string" ? id : String(index),
      number: index + 1,
      body,
      place: typeof x === "number" && typeof y === "number" ? { x, y } : undefined,
      frame: typeof recordingId === "string" && typeof atMs === "number" ? { recordingId, atMs } : undefined,
      assetId,
    };
  });
}

function recordedPoints({ id: recordingId, events }: Recording): Found[] {
  const points: Found[] = [];
  for (const { type, atMs, data } of events) {
    if (type !== "activity") continue;
    const { action, annotationId: id, body } = fieldsOf(data);
    if (action !== "annotation" || typeof id !== "string") continue;
    points.push({ id, body: typeof body === "string" ? body : "", frame: { recordingId, atMs } });
  }
  return points;
}

function imageOf({ id, assetId, frame }: Found, latest: Asset[], versions: Asset[]): Asset | undefined {
  const named = [...latest, ...versions].find((it) => it.id === assetId || it.recordingFrame?.annotationId === id);
  if (named || !frame || !assetId) return named;
  // A share link cannot list versions, and the latest names only its last point. The others are told by their moment.
  const alike = latest.filter(
    ({ recordingFrame: it }) => it?.annotationId && it.recordingId === frame.recordingId && it.atMs === frame.atMs,
  );
  return alike.length === 1 ? alike[0] : undefined;
}

export function usePoints(
  thread: Thread | undefined,
  recording: Recording | undefined,
  versions: Asset[] | undefined,
): ThreadPoint[] {
  const recorded = useMemo(() => (recording ? recordedPoints(recording) : []), [recording]);
  return useMemo(() => {
    if (!thread) return [];
    const byId = new Map<string, Found>();
    for (const point of [...recorded, ...addedPoints(thread)]) {
      byId.set(point.id, { ...point, frame: point.frame ?? byId.get(point.id)?.frame });
    }
    return [...byId.values()].map((point) => ({
      ...point,
      captureId: imageOf(point, thread.assets, versions ?? [])?.captureId,
    }));
  }, [thread, recorded, versions]);
}
