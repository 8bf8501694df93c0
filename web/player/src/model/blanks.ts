// Where the stage has nothing true to show, and why.

import type { Recording, Video } from "@playhead/recording";
import { formatTime } from "./format";
import { type Outline, tabAt } from "./outline";
import type { Span } from "./sorted";
import { videoGaps, videoTimeOf } from "./video";

export interface Reason {
  title: string;
  detail: string;
}

export interface Blank extends Span, Reason {}

export interface Blanks {
  /** For the seek bar. */
  all: Blank[];
  /** Gives the same object throughout a stretch. */
  at(atMs: number): Reason | undefined;
}

/** For less, as in a usual navigation, a browser too goes on showing the old page. */
const SHORTEST_ABSENCE_MS = 1500;

const UNSEEN_TAB: Reason = { title: "No picture of this tab", detail: "The tab in use has no snapshot yet." };

export function blankThroughout(title: string, detail: string): Blanks {
  const reason = { title, detail };
  return { all: [], at: () => reason };
}

export function replayBlanks({ durationMs, coverage }: Recording, outline: Outline): Blanks {
  const firstMs = outline.snapshots[0]?.atMs;
  if (firstMs === undefined) {
    const stated = coverage.find((entry) => entry.channel === "replay")?.detail;
    const found = outline.hasReplayEvents ? "The recording has no snapshot of the page." : "The page was not recorded.";
    return blankThroughout("No replay", stated ? `${found} ${stated}` : found);
  }
  const cutoffMs = outline.cutoffMs ?? Infinity;
  const before: Blank = {
    fromMs: 0,
    toMs: firstMs,
    title: "Before the first snapshot",
    detail: `The replay starts at ${formatTime(firstMs)}.`,
  };
  const after: Blank = {
    fromMs: Math.max(0, cutoffMs),
    toMs: durationMs,
    title: "DOM replay stopped",
    detail: `The page was not recorded after ${formatTime(cutoffMs)}. The other channels go on.`,
  };
  const between = outline.absences
    .filter(({ fromMs, toMs }) => toMs - fromMs >= SHORTEST_ABSENCE_MS && fromMs >= firstMs && fromMs < cutoffMs)
    .map((span) => ({
      ...span,
      title: "The page was left",
      detail: `No page was recorded from ${formatTime(span.fromMs)} to ${formatTime(span.toMs)}.`,
    }));
  const unseen = outline.turns.map(({ atMs, tab }, index) => ({
    fromMs: Math.max(atMs, firstMs),
    toMs: Math.min(tab.snapshots[0]?.atMs ?? Infinity, outline.turns[index + 1]?.atMs ?? durationMs),
    ...UNSEEN_TAB,
  }));
  const unseenAt = (atMs: number): Reason | undefined =>
    (tabAt(outline, atMs)?.snapshots[0]?.atMs ?? Infinity) > atMs ? UNSEEN_TAB : undefined;
  const absenceAt = (atMs: number): Blank | undefined =>
    between.find(({ fromMs, toMs }) => fromMs < atMs && (atMs < toMs || toMs === durationMs));
  return {
    all: [before, ...between, ...unseen, after].filter((blank) => blank.fromMs < blank.toMs),
    at: (atMs) => (atMs > cutoffMs ? after : atMs < firstMs ? before : (unseenAt(atMs) ?? absenceAt(atMs))),
  };
}

export function videoBlanks(video: Video, recordingMs: number, videoMs: number): Blanks {
  const title = "Video gap";
  const all = videoGaps(video, recordingMs, videoMs).map((gap) => ({
    ...gap,
    title,
    detail: `The video has no frame from ${formatTime(gap.fromMs)} to ${formatTime(gap.toMs)}.`,
  }));
  const instant = { title, detail: "The video has no frame at this moment." };
  const around = (atMs: number): Reason => all.find((gap) => gap.fromMs <= atMs && atMs <= gap.toMs) ?? instant;
  return { all, at: (atMs) => (videoTimeOf(video, atMs, videoMs) === undefined ? around(atMs) : undefined) };
}
