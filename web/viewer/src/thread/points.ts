// A point is in its thread's context if it was added there, and among the events if it was made while recording.

import type { Point } from "@playhead/player";
import type { Recording } from "@playhead/recording";
import type { Asset, RecordingFrame, Thread } from "../api";

export interface Place {
  x: number;
  y: number;
}

export interface ThreadPoint {
  id: string;
  /** Counts through the thread, as its pin does. */
  number: number;
  body: string;
  place?: Place;
  /** The version of the image with which it came. */
  assetId?: string;
  frame?: RecordingFrame;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Clients may put anything there, so each part is checked. */
export function pointsOf({ context: { annotations } }: Thread): ThreadPoint[] {
  return (Array.isArray(annotations) ? annotations : []).flatMap((annotation, index) => {
    const { id, body, anchor, assetId, recordingFrame } = fieldsOf(annotation);
    if (typeof body !== "string") return [];
    const { x, y } = fieldsOf(fieldsOf(anchor).screenshotPoint);
    const { recordingId, atMs } = fieldsOf(recordingFrame);
    return {
      id: typeof id === "string" ? id : String(index),
      number: index + 1,
      body,
      place: typeof x === "number" && typeof y === "number" ? { x, y } : undefined,
      assetId: typeof assetId === "string" ? assetId : undefined,
      frame: typeof recordingId === "string" && typeof atMs === "number" ? { recordingId, atMs } : undefined,
    };
  });
}

export function nextPointNumber({ context: { annotations } }: Thread): number {
  return (Array.isArray(annotations) ? annotations.length : 0) + 1;
}

export function markersOf(thread: Thread, recording: Recording): Point[] {
  const markers = new Map<string, Point>();
  for (const { type, atMs, data } of recording.events) {
    if (type !== "activity") continue;
    const { action, annotationId: id, body } = fieldsOf(data);
    if (action === "annotation" && typeof id === "string")
      markers.set(id, { id, atMs, label: typeof body === "string" ? body : "" });
  }
  for (const { id, body, frame } of pointsOf(thread)) {
    if (frame?.recordingId === recording.id) markers.set(id, { id, atMs: frame.atMs, label: body });
  }
  return [...markers.values()];
}

/** The latest version names only the last of its points. The others are told by their moment. */
export function imageOfPoint(thread: Thread, pointId: string): Asset | undefined {
  const point = pointsOf(thread).find(({ id }) => id === pointId);
  const named = thread.assets.find((it) => it.recordingFrame?.annotationId === pointId || it.id === point?.assetId);
  if (named || !point?.frame) return named;
  const { recordingId, atMs } = point.frame;
  const alike = thread.assets.filter(
    ({ recordingFrame: frame }) => frame?.annotationId && frame.recordingId === recordingId && frame.atMs === atMs,
  );
  return alike.length === 1 ? alike[0] : undefined;
}
