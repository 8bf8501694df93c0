import { Store } from "../model/store";

/** Nothing is presented after a seek that lands on the same frame, or in a hidden tab. */
export const LONGEST_LAG_MS = 1000;

/** Tells whether a video's picture may still change: at `seeked` it can have the one from before, or none. */
export class PictureWatch extends Store<{ isDue: boolean }> {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private cancelRequest: (() => void) | undefined;

  constructor() {
    super({ isDue: false });
  }

  /** Call it before a load or a seek, as the picture may also come before their events. */
  expect(element: HTMLVideoElement): void {
    this.cancel();
    // After playing, or on the heels of another seek, the next picture may be an old one, and proves nothing.
    if (element.paused && !this.state.isDue && "requestVideoFrameCallback" in element) {
      const request = element.requestVideoFrameCallback(() => this.settle());
      this.cancelRequest = () => element.cancelVideoFrameCallback(request);
    }
    this.update({ isDue: true });
  }

  /** The load or the seek is over, so the wait for its picture has a limit from now on. */
  limitWait(): void {
    if (this.state.isDue) this.timer ??= setTimeout(() => this.settle(), LONGEST_LAG_MS);
  }

  settle(): void {
    this.cancel();
    this.update({ isDue: false });
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.cancelRequest?.();
    [this.timer, this.cancelRequest] = [undefined, undefined];
  }
}
