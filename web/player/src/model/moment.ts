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
