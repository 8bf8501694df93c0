import type { Video } from "@playhead/recording";
import type { Clock } from "../model/clock";
import { Store } from "../model/store";
import { videoTimeOf } from "../model/video";
import { PictureWatch } from "./PictureWatch";

export interface VideoState {
  /** The browser's reason for not showing it. */
  error: string | undefined;
  /** Known only if the file says it, or once its end was read. */
  decodedMs: number | undefined;
}

/** While playing, the video runs by itself and is corrected only past this. */
const MOST_DRIFT_MS = 200;
/** Browsers round `currentTime`. */
const SAME_TIME_MS = 1;
const CHANGES = ["loadeddata", "canplay", "durationchange", "seeked", "waiting", "ended", "error"];

/** Keeps a video at the playhead. */
export class VideoDriver extends Store<VideoState> {
  readonly picture = new PictureWatch();
  private element: HTMLVideoElement | undefined;
  private soughtMs = NaN;

  constructor(
    private readonly clock: Clock,
    private readonly video: Video | undefined,
  ) {
    super({ error: undefined, decodedMs: undefined });
  }

  /** Gives a function that lets go of the element. */
  attach(element: HTMLVideoElement, statedMs: number): () => void {
    const follow = (): void => this.follow(element, statedMs);
    const unsubscribe = this.clock.subscribe(follow);
    CHANGES.forEach((name) => element.addEventListener(name, follow));
    [this.element, this.soughtMs] = [element, NaN];
    this.picture.expect(element);
    follow();
    return () => {
      unsubscribe();
      CHANGES.forEach((name) => element.removeEventListener(name, follow));
      this.element = undefined;
      this.picture.settle();
      this.clock.update({ waiting: false });
    };
  }

  get decoded(): HTMLVideoElement | undefined {
    return this.element?.videoWidth ? this.element : undefined;
  }

  private follow(element: HTMLVideoElement, statedMs: number): void {
    const { atMs, playing, speed } = this.clock.state;
    const error = element.error ? element.error.message || `media error ${element.error.code}` : undefined;
    this.update({ error, decodedMs: Number.isFinite(element.duration) ? element.duration * 1000 : undefined });
    const mappedMs = this.video && !error ? videoTimeOf(this.video, atMs, statedMs) : undefined;
    if (mappedMs === undefined) {
      element.pause();
      this.picture.limitWait();
      return this.clock.update({ waiting: false });
    }
    const wantedMs = Math.min(mappedMs, this.state.decodedMs ?? Infinity);
    const isOff = Math.abs(element.currentTime * 1000 - wantedMs) > (playing ? MOST_DRIFT_MS * speed : SAME_TIME_MS);
    // A browser may land elsewhere than it was sent, and sending it again would never end.
    if (isOff && element.readyState >= element.HAVE_METADATA && wantedMs !== this.soughtMs) {
      this.soughtMs = wantedMs;
      this.picture.expect(element);
      element.currentTime = wantedMs / 1000;
    }
    element.playbackRate = speed;
    // `play` on an ended video would start it again. It rejects only when a pause or an error interrupts it.
    if (!playing) element.pause();
    else if (element.paused && !element.ended) element.play().catch(() => undefined);
    if (playing && !element.seeking) this.soughtMs = NaN;
    const waiting = element.seeking || (element.readyState < element.HAVE_CURRENT_DATA && !element.ended);
    if (!waiting) this.picture.limitWait();
    this.clock.update({ waiting });
  }
}
