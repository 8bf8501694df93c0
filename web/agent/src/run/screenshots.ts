// Chooses a run's screenshots. A still stands for a moment if it can, since only a still can be redacted.

import type { Box } from "@playhead/recording";
import type { Frame } from "./film";
import type { Still } from "./stills";

const MOST_SCREENSHOTS = 100;
/** A frame comes a little after the shift that it shows. */
const DRAWING_MS = 300;
/** So far from its moment a still may be, although the page has changed in between. */
const NEAR_MS = 400;
const SETTLING_MS = 1000;

/** Without `boxes`, it waits for a reviewer. */
export interface Screenshot extends Frame {
  boxes?: Box[];
}

export interface Moments {
  /** The largest first. */
  shiftsAtMs: number[];
  stepsAtMs: number[];
  /** When each page was opened. */
  pagesAtMs: number[];
  endMs: number;
}

/** Those around each shift come first, and then the page before each step, as evenly as there is room. */
export function chooseScreenshots(frames: Frame[], allStills: Still[], moments: Moments): Screenshot[] {
  const { stepsAtMs, pagesAtMs, endMs } = moments;
  const shiftsAtMs = moments.shiftsAtMs.slice(0, MOST_SCREENSHOTS / 4);
  const startMs = frames[0]?.atMs ?? 0;
  // One that was drawn during a shift may show either side of it.
  const stills = allStills.filter(
    ({ fromMs, atMs }) => atMs >= startMs && !shiftsAtMs.some((shiftMs) => fromMs < shiftMs && shiftMs <= atMs),
  );
  const frameAt = (atMs: number): Frame | undefined => frames.findLast((frame) => frame.atMs < atMs);
  const isNear = (fromMs: number, toMs: number): boolean =>
    !pagesAtMs.some((atMs) => fromMs < atMs && atMs <= toMs) &&
    (toMs - fromMs <= NEAR_MS || frameAt(fromMs) === frameAt(toMs));
  const before = (atMs: number): Still | undefined => {
    const still = stills.findLast((it) => it.atMs < atMs);
    return still && isNear(still.atMs, atMs) ? still : undefined;
  };
  const after = (atMs: number): Still | undefined => {
    const still = stills.find((it) => it.atMs >= atMs);
    return still && isNear(atMs, still.fromMs) ? still : undefined;
  };

  /** A page that is loading may take a while to keep still. */
  const settledAfter = (atMs: number): Still | undefined => {
    const untilMs = Math.min(atMs + SETTLING_MS, ...pagesAtMs.filter((nextMs) => nextMs > atMs));
    return stills.find((it) => it.atMs >= atMs && it.fromMs <= untilMs);
  };

  const ofShifts = shiftsAtMs.flatMap((atMs) => [
    before(atMs) ?? frameAt(atMs),
    after(atMs) ?? settledAfter(atMs) ?? frameAt(atMs + DRAWING_MS),
  ]);
  const stride = Math.ceil(stepsAtMs.length / (MOST_SCREENSHOTS - ofShifts.length - 1));
  const others = [...stepsAtMs.filter((_, index) => index % stride === 0), endMs + 1].map(
    (atMs) => before(atMs) ?? after(atMs) ?? frameAt(atMs),
  );
  const chosen = new Map<number, Screenshot>();
  for (const picture of [...ofShifts, ...others])
    if (picture && !chosen.get(picture.atMs)?.boxes) chosen.set(picture.atMs, picture);
  return [...chosen.values()].sort((one, other) => one.atMs - other.atMs);
}
