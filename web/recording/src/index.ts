// Recording v1, as docs/formats.md gives it. `data` and `environment` are whatever the page or the client made them.

export type EventType = "replay" | "activity" | "console" | "network" | "performance" | "run";

export interface RecordingEvent {
  seq: number;
  atMs: number;
  type: EventType;
  data: unknown;
}

export interface Coverage {
  channel: string;
  status: string;
  detail?: string;
}

export interface Privacy {
  maskText: boolean;
  maskInputs: boolean;
  networkBodies: boolean;
}

export interface Size {
  width: number;
  height: number;
}

export interface VideoSegment {
  sourceStartMs: number;
  sourceEndMs: number;
  outputStartMs: number;
}

export interface Video {
  assetId: string;
  offsetMs: number;
  segments?: VideoSegment[];
}

export interface Recording {
  schemaVersion: 1;
  id: string;
  startedAt: string;
  durationMs: number;
  mode: "session" | "video";
  url: string;
  environment: unknown;
  privacy: Privacy;
  coverage: Coverage[];
  events: RecordingEvent[];
  video?: Video;
}

/** `[x, y, width, height]`, as fractions of a screenshot. */
export type BoxRect = [number, number, number, number];

/** A part of a screenshot. The server fills it, unless the sanitized replay has a text with this digest in this node. */
export interface Box {
  nodeId?: number;
  digest?: number;
  rects: BoxRect[];
}

export interface RedactionReport {
  /** 0 is the built-in policy. */
  policyVersion: number;
  counts: { rule: string; channel: string; count: number }[];
  rulesOff?: string[];
}

export type * from "./run";
export * from "./assets";
