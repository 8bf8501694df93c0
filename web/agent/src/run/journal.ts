import type { CapturedEvent } from "@playhead/capture";
import type { RunEvent, TimeUse } from "@playhead/recording";

export const toTenths = (ms: number): number => Math.round(ms * 10) / 10;

/** A run's own events, on a monotonic clock. The time of day only places the browser's events beside them. */
export class Journal {
  readonly startedAt = Date.now();
  private readonly zero = performance.now();
  private readonly entries: { atMs: number; data: RunEvent }[] = [];

  /** Milliseconds into the run. */
  at(time: number = performance.now()): number {
    return Math.max(0, toTenths(time - this.zero));
  }

  add(data: RunEvent, atMs: number = this.at()): void {
    this.entries.push({ atMs, data });
  }

  waited(cause: TimeUse, fromMs: number, text?: string): void {
    this.add({ kind: "wait", cause, durationMs: toTenths(this.at() - fromMs), text }, fromMs);
  }

  readonly timed = <T>(cause: TimeUse, work: () => Promise<T>): Promise<T> => {
    const fromMs = this.at();
    return work().finally(() => this.waited(cause, fromMs));
  };

  timesOf(kind: RunEvent["kind"]): number[] {
    return this.entries.filter(({ data }) => data.kind === kind).map(({ atMs }) => atMs);
  }

  events(): CapturedEvent[] {
    return this.entries.map(({ atMs, data }) => ({ atMs, type: "run", data }));
  }
}
