// Watches the extension's camera, so that a test waits for a frame and not for a time.

import { coloursIn } from "@playhead/testing";
import { expect, type Page } from "@playwright/test";

export interface Shot {
  /** Milliseconds since the epoch. */
  time: number;
  /** In the middle of the frame. */
  colour: string;
}

/** The frames that went to the encoder, and all that Chrome gave the camera. */
type Shots = Record<"filmed" | "seen", Shot[]>;

/** The camera closes every frame that it gets, also one that it leaves out. */
const WATCH = `globalThis.shots ??= (() => {
  const shots = { filmed: [], seen: [] };
  const colourOf = (frame) => (${coloursIn})(frame, 8, 8, [[0.5, 0.5]])[0];
  const [{ encode }, { close }] = [VideoEncoder.prototype, VideoFrame.prototype];
  const encoded = new WeakSet();
  VideoEncoder.prototype.encode = function (frame, options) {
    encode.call(this, frame, options);
    encoded.add(frame);
  };
  VideoFrame.prototype.close = function () {
    if (encoded.has(this)) shots.filmed.push({ time: this.timestamp / 1000, colour: colourOf(this) });
    else shots.seen.push({ time: Date.now(), colour: colourOf(this) });
    close.call(this);
  };
  return shots;
})()`;

/** Waits until the frames from now on, or those in that colour, span `spanMs`. Gives all that were watched. */
export async function awaitShots(camera: Page, kind: keyof Shots, colour?: string, spanMs = 0): Promise<Shot[]> {
  const since = Date.now();
  let shots: Shot[] = [];
  const spanSoFar = async () => {
    shots = (await camera.evaluate<Shots>(WATCH))[kind];
    const times = shots.filter((it) => it.time >= since && (!colour || it.colour === colour)).map(({ time }) => time);
    return Math.max(...times) - Math.min(...times);
  };
  const message = `a frame is ${kind} in ${colour ?? "any colour"}`;
  await expect.poll(spanSoFar, { message, intervals: [100] }).toBeGreaterThanOrEqual(spanMs);
  return shots;
}
