import { type Span, clamp, countWhile } from "./sorted";
import { Store } from "./store";

export interface ClockState {
  atMs: number;
  playing: boolean;
  speed: number;
  skipsIdle: boolean;
  /** The stage is still on its way to `atMs`, and playing waits for it. */
  waiting: boolean;
}

/** The playhead, on the recording's own clock. */
export class Clock extends Store<ClockState> {
  private idle: Span[] = [];

  constructor(
    readonly durationMs: number,
    /** Of the first frame. */
    private readonly startMs: number,
  ) {
    super({ atMs: clamp(startMs, 0, durationMs), playing: false, speed: 1, skipsIdle: false, waiting: false });
  }

  setIdle(stretches: Span[]): void {
    this.idle = stretches;
  }

  seek(atMs: number): void {
    if (!Number.isNaN(atMs)) this.update({ atMs: clamp(atMs, 0, this.durationMs) });
  }

  pause(): void {
    this.update({ playing: false });
  }

  toggle(): void {
    const { playing, atMs } = this.state;
    if (!playing && atMs >= this.durationMs) this.seek(this.startMs);
    this.update({ playing: !playing });
  }

  tick(elapsedMs: number): void {
    const { playing, waiting, speed, skipsIdle } = this.state;
    if (!playing || waiting) return;
    let atMs = this.state.atMs + elapsedMs * speed;
    const stretch = skipsIdle ? this.idle[countWhile(this.idle, ({ fromMs }) => fromMs <= atMs) - 1] : undefined;
    atMs = clamp(atMs, stretch?.toMs ?? 0, this.durationMs);
    this.update({ atMs, playing: atMs < this.durationMs });
  }
}
