import type { Secrets } from "../echo/secrets";

const SHORTEST_WAIT_MS = 200;
/** A sweep reads the whole recording. At this rate sweeps take a small and fixed share of the time. */
const BYTES_PER_MS = 500;

/** Says when the earlier events are read again, for the echoes of values that were learned after them. */
export class Sweeps {
  private sweptCount = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly secrets: Secrets,
    private readonly sweep: () => void,
  ) {}

  runSoon(recordedBytes: number): void {
    if (this.secrets.known.length === this.sweptCount) return;
    this.timer ??= setTimeout(() => this.runNow(), Math.max(SHORTEST_WAIT_MS, recordedBytes / BYTES_PER_MS));
  }

  runNow(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.secrets.known.length === this.sweptCount) return;
    this.sweptCount = this.secrets.known.length;
    this.sweep();
  }
}
