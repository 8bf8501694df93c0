import type { SessionState } from "./state";

/** How late an event may come from a busy page, and how far a browser's clock may be ahead. */
const MAX_LAG_MS = 30_000;
const MAX_LEAD_MS = 5;

/** A time since the epoch that cannot be true, or none, counts as now. */
export function credibleTime(claimed: number = NaN): number {
  const now = Date.now();
  return claimed >= now - MAX_LAG_MS && claimed <= now + MAX_LEAD_MS ? claimed : now;
}

/** Milliseconds into the session, whose clock stands still in a pause. */
export function elapsedMs({ startedAt, pauses }: SessionState, time: number = Date.now()): number {
  const pausedMs = pauses.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(to ?? time, time) - from), 0);
  return Math.max(0, Math.round((time - startedAt - pausedMs) * 10) / 10);
}

export function isInPause({ pauses }: SessionState, time: number): boolean {
  return pauses.some(({ from, to }) => from <= time && (to === null || time < to));
}
