import type { Coverage, Privacy, RecordingEvent } from "@playhead/recording";
import type { Limits } from "../limits";

/** Events come out of order, so `seq` is given at the end. */
export type CapturedEvent = Omit<RecordingEvent, "seq">;

/** The pixels that are recorded beside a site's own images. The server keeps them only if the project's policy does. */
export interface Pictures {
  canvas: boolean;
  /** Images that need credentials, or that a user may have supplied. */
  personalImages: boolean;
}

/** All of a session but its events, as plain JSON. */
export interface SessionState {
  id: string;
  /** Milliseconds since the epoch. */
  startedAt: number;
  url: string;
  origins: string[];
  privacy: Privacy;
  /** Absent in what an earlier version saved. */
  pictures?: Pictures;
  limits: Limits;
  environment: { source: string; userAgent: string; viewport: { width: number; height: number } };
  coverage: Coverage[];
  /** The times spent outside the approved origins. */
  gaps: { fromMs: number; toMs: number | null }[];
  /** In milliseconds since the epoch. */
  pauses: { from: number; to: number | null }[];
  /** From a pause until the next snapshot, the page's changes do not apply to the recorded DOM. */
  replayStaleAtMs?: number;
  replayStoppedAtMs?: number;
  endedAtMs?: number;
}

export interface SavedSession {
  state: SessionState;
  /** In the order in which they were appended. */
  events: CapturedEvent[];
}

/** Where a host keeps a session as it grows. If a call throws or rejects, the session ends. */
export interface SessionStore {
  appendEvent(event: CapturedEvent): void | Promise<void>;
  /**
   * An event turned out to hold a value that was masked only later. `position` counts the appended events from 0.
   * A store without this keeps such echoes, though the session's own recording does not.
   */
  replaceEvent?(position: number, event: CapturedEvent): void | Promise<void>;
  saveState(state: SessionState): void | Promise<void>;
}
