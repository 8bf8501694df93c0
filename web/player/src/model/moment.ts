/** A time on the recording's clock, and the event that is open there, if one is. */
export interface Moment {
  atMs: number;
  seq?: number;
}

/** A reviewer's comment on a moment. */
export interface Point {
  id: string;
  atMs: number;
  label: string;
}

/** A place in a session. */
export interface SessionMoment {
  /** On the session's clock. Without it, `inRecordingMs` into the recording, or else the session's start. */
  atMs?: number;
  recordingId?: string;
  inRecordingMs?: number;
  /** The event of that recording that is open. */
  seq?: number;
  /** The tab that is pinned. */
  tabId?: string;
}
