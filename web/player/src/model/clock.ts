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

/** A playhead that follows a growing recording is at most this far behind its end. */
const LIVE_LEAD_MS = 10_000;

/** The playhead, on the recording's own clock. */
export class Clock extends Store<ClockState> {
  private idle: Span[] = [];
  /** More may come, so playing waits at the end. */
  private isGrowing = false;

  constructor(
    public durationMs: number,
    /** Of the first frame. */
    private readonly startMs: number,
  ) {
    super({ atMs: clamp(startMs, 0, durationMs), playing: false, speed: 1, skipsIdle: false, waiting: false });
  }

  setIdle(stretches: Span[]): void {
    this.idle = stretches;
  }

  /** `shiftMs` is how much was added before the start. A playhead that waited at the end goes on at `newsMs` or later. */
  extend(durationMs: number, isGrowing: boolean, { shiftMs = 0, newsMs = 0 } = {}): void {
    const { atMs, playing } = this.state;
    const wasAtEnd = playing && atMs >= this.durationMs;
    [this.durationMs, this.isGrowing] = [durationMs, isGrowing];
    this.seek(Math.max(atMs + shiftMs, wasAtEnd ? Math.max(newsMs, durationMs - LIVE_LEAD_MS) : 0));
  }

  /** Plays from the end, where it waits for what comes next. */
  goLive(): void {
    this.update({ atMs: this.durationMs, playing: true, speed: 1 });
  }

  /** The idle stretch that holds this time. */
  idleAt(atMs: number): Span | undefined {
    const stretch = this.idle[countWhile(this.idle, ({ fromMs }) => fromMs <= atMs) - 1];
    return stretch && atMs < stretch.toMs ? stretch : undefined;
  }

  seek(atMs: number): void {
    if (!Number.isNaN(atMs)) this.update({ atMs: clamp(atMs, 0, this.durationMs) });
  }

  pause(): void {
    this.update({ playing: false });
  }

  toggle(): void {
    const { playing, atMs } = this.state;
    if (!playing && atMs >= this.durationMs && !this.isGrowing) this.seek(this.startMs);
    this.update({ playing: !playing });
  }

  tick(elapsedMs: number): void {
    const { playing, waiting, speed, skipsIdle } = this.state;
    if (!playing || waiting) return;
    let atMs = this.state.atMs + elapsedMs * speed;
    const stretch = skipsIdle ? this.idleAt(atMs) : undefined;
    atMs = clamp(atMs, stretch?.toMs ?? 0, this.durationMs);
    this.update({ atMs, playing: this.isGrowing || atMs < this.durationMs });
  }
}
