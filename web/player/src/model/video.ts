// Between a recording's clock and its video's, as the server maps them.

import type { Video, VideoSegment } from "@playhead/recording";
import type { Span } from "./sorted";

/** An unedited video is one endless segment. */
function segmentsOf({ segments, offsetMs }: Video): VideoSegment[] {
  return segments?.length ? segments : [{ sourceStartMs: 0 - offsetMs, sourceEndMs: Infinity, outputStartMs: 0 }];
}

/** Absent in a gap. Where two segments touch, the first counts. */
export function videoTimeOf(video: Video, atMs: number, videoMs: number): number | undefined {
  const segment = segmentsOf(video).find((it) => it.sourceStartMs <= atMs && atMs <= it.sourceEndMs);
  const time = segment && segment.outputStartMs + atMs - segment.sourceStartMs;
  return time !== undefined && time <= videoMs ? time : undefined;
}

export function videoStartMs(video: Video): number {
  return Math.max(0, Math.min(...segmentsOf(video).map((segment) => segment.sourceStartMs)));
}

/** The stretches of the recording that the video does not show, in order. */
export function videoGaps(video: Video, recordingMs: number, videoMs: number): Span[] {
  const shown = segmentsOf(video).filter((segment) => segment.outputStartMs < videoMs);
  const gaps: Span[] = [];
  let fromMs = 0;
  for (const it of shown.sort((left, right) => left.sourceStartMs - right.sourceStartMs)) {
    gaps.push({ fromMs, toMs: Math.min(it.sourceStartMs, recordingMs) });
    fromMs = Math.max(fromMs, Math.min(it.sourceEndMs, it.sourceStartMs + videoMs - it.outputStartMs));
  }
  return [...gaps, { fromMs, toMs: recordingMs }].filter((gap) => gap.fromMs < gap.toMs);
}
