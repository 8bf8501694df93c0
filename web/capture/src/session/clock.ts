/** How late an event may come from a busy page, and how far a browser's clock may be ahead. */
const MAX_LAG_MS = 30_000;
const MAX_LEAD_MS = 5;

export class Clock {
  constructor(private readonly startedAt: number) {}

  /** Milliseconds into the session. A time since the epoch that cannot be true, or none, counts as now. */
  atMs(claimed: number = NaN): number {
    const now = Date.now();
    const time = claimed >= now - MAX_LAG_MS && claimed <= now + MAX_LEAD_MS ? claimed : now;
    return Math.max(0, Math.round((time - this.startedAt) * 10) / 10);
  }
}
