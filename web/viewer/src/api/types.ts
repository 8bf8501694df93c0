// The answers of the operations in docs/api.md. Times are ISO 8601.

import type { Coverage, Privacy, Video } from "@playhead/recording";

export interface Items<T> {
  items: T[];
}

export interface Actor {
  id: string;
  name: string;
}

export type Role = "uploader" | "viewer" | "reviewer" | "analyst" | "admin";

export interface Key extends Actor {
  role: Role | null;
  scopes: string[];
  /** Null for a key of all projects. */
  projectIds: string[] | null;
  createdAt: string;
  expiresAt: string | null;
  revokedAt: string | null;
}

export interface Session {
  key: Key;
  via: "key" | "proxy";
  csrfToken: string;
}

export interface Project {
  id: string;
  name: string;
}

export interface Comment {
  id: string;
  body: string;
  author: Actor;
  createdAt: string;
}

export interface Thread {
  id: string;
  projectId: string;
  revision: number;
  body: string;
  /** Whatever its client sent. An erasure may have emptied it. */
  context: { url?: string; viewport?: { width: number; height: number }; [field: string]: unknown };
  author: Actor;
  lastActor: Actor;
  replies: Comment[];
  /** The latest version of each. */
  assets: Asset[];
  diagnostics?: unknown;
  draft: boolean;
  recordingCount: number;
  pendingEvidence: { recordings: number; diagnostics: number; media: number };
  createdAt: string;
  updatedAt: string;
}

export interface RecordingFrame {
  recordingId: string;
  atMs: number;
  videoTimeMs?: number;
  annotationId?: string;
}

export interface Mark {
  tool: "pencil" | "ellipse";
  /** As fractions of the image's width and height. */
  points: { x: number; y: number }[];
}

export interface Asset {
  id: string;
  /** The same for every version of an image. */
  captureId: string;
  projectId: string;
  threadId: string;
  rendition: "screenshot" | "annotated" | "thumbnail" | "tabVideo";
  contentType: string;
  bytes: number;
  width: number;
  height: number;
  redaction: "pending" | "sanitizing" | "sanitized" | "reviewed" | "rejected";
  url: string;
  durationMs?: number;
  filename?: string;
  recordingFrame?: RecordingFrame;
  markup?: Mark[];
  baseAssetId?: string;
  supersededBy?: string;
  createdAt: string;
}

export interface Summary {
  id: string;
  projectId: string;
  threadId: string;
  state: "pending" | "sanitized" | "indexed" | "rejected";
  rejection?: string;
  startedAt: string;
  durationMs: number;
  mode: "session" | "video";
  url: string;
  privacy: Privacy;
  coverage: Coverage[];
  eventCount: number;
  video?: Video;
  tags: Record<string, string>;
  createdAt: string;
}

/** A count is null where its channel was not captured. */
export interface Problems {
  recordingId: string;
  threadId: string;
  errors: number | null;
  failedRequests: number | null;
}

export type Scope = "project" | "thread" | "recording" | "subject" | "expiry";

export interface Hold {
  id: string;
  projectId: string;
  scope: Scope;
  /** An id, or a subject's keyed hash. */
  target: string;
  reason: string;
  author: Actor | null;
  createdAt: string;
}

/** A hold with how much it covers now. */
export interface CountedHold extends Hold {
  covers: Record<"threads" | "recordings" | "assets" | "archives", number>;
}

export interface SignedReceipt {
  issuedAt: string;
  stores: { store: string; found: number; checked: string }[];
  notReached: string[];
  signature: string;
}

/** The ids of what an erasure covers. */
export interface Covered {
  recordings: string[];
  threads: string[];
  /** Those that also hold another subject's evidence, and lose only their text. */
  clearedThreads: string[];
  assets: string[];
  archives: string[];
  packets: string[];
}

export interface Erasure extends Covered {
  id: string;
  projectId: string;
  scope: Scope;
  target: string;
  /** Null for the sweeper. */
  requestedBy: Actor | null;
  requestedAt: string;
  state: "planned" | "erasing" | "erased";
  /** Of a dry run: those that would block it. */
  holds: Hold[];
  waitingFor: string | null;
  receipt: SignedReceipt | null;
}
