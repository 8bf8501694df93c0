// Which frames a video has, and when it shows them.

import { elapsedMs, isInPause, type SessionState } from "@playhead/capture";
import type { VideoSegment } from "@playhead/recording";
import type { Packet } from "../storage/database";
import type { Span } from "./edits";

/** A still page yields two frames a second. After a longer silence the video has ended. */
const LAST_FRAME_MS = 1500;

export interface TimedPacket extends Omit<Packet, "time"> {
  videoMs: number;
  durationMs: number;
}

export interface Timing {
  packets: TimedPacket[];
  segments: VideoSegment[];
  durationMs: number;
}

function approvedSpans({ gaps }: SessionState, durationMs: number): Span[] {
  const starts = [0, ...gaps.map(({ toMs }) => Math.ceil(toMs ?? Infinity))];
  const spans = starts.map((fromMs, index) => ({ fromMs, toMs: Math.floor(gaps[index]?.fromMs ?? durationMs) }));
  return spans.filter(({ fromMs, toMs }) => fromMs < toMs);
}

/** A frame needs those before it, back to a key frame. So after any that is left out, the next is a key frame. */
function decodableIn(span: Span, packets: Packet[], state: SessionState): (Packet & { atMs: number })[] {
  let isBroken = true;
  return packets.flatMap((packet) => {
    const atMs = Math.round(elapsedMs(state, packet.time));
    const isWanted = span.fromMs <= atMs && atMs < span.toMs && !isInPause(state, packet.time);
    isBroken = !isWanted || (isBroken && !packet.isKey);
    return isBroken ? [] : { ...packet, atMs };
  });
}

/** The camera stops a moment after a pause or a navigation, so it is here that those frames are left out. */
export function timePackets(stored: Packet[], state: SessionState, recordingMs: number): Timing {
  const timing: Timing = { packets: [], segments: [], durationMs: 0 };
  for (const span of approvedSpans(state, recordingMs)) {
    const packets = decodableIn(span, stored, state);
    const last = packets.at(-1);
    if (!last) continue;
    const outputStartMs = timing.segments.reduce((sum, it) => sum + it.sourceEndMs - it.sourceStartMs, 0);
    const inVideo = (atMs: number): number => outputStartMs + atMs - span.fromMs;
    const endMs = Math.min(span.toMs, last.atMs + LAST_FRAME_MS);
    packets.forEach(({ data, isKey, atMs }, index) => {
      // The first frame also stands for the moment that it took to come.
      const fromMs = index === 0 ? span.fromMs : atMs;
      const durationMs = (packets[index + 1]?.atMs ?? endMs) - fromMs;
      timing.packets.push({ data, isKey, videoMs: inVideo(fromMs), durationMs });
    });
    timing.segments.push({ sourceStartMs: span.fromMs, sourceEndMs: span.toMs, outputStartMs });
    timing.durationMs = inVideo(endMs);
  }
  return timing;
}

export interface Piece extends VideoSegment {
  /** Where it starts in the video that is being cut. */
  inputStartMs: number;
}

/** What is left of a video's segments within the kept spans. */
export function piecesOf(segments: VideoSegment[], videoMs: number, kept: Span[]): Piece[] {
  let outputMs = 0;
  return segments.flatMap((segment) =>
    kept.flatMap((span) => {
      const shownUntil = Math.min(segment.sourceEndMs, segment.sourceStartMs + videoMs - segment.outputStartMs);
      const [sourceStartMs, sourceEndMs] = [
        Math.max(segment.sourceStartMs, span.fromMs),
        Math.min(shownUntil, span.toMs),
      ];
      if (sourceStartMs >= sourceEndMs) return [];
      const [inputStartMs, outputStartMs] = [segment.outputStartMs + sourceStartMs - segment.sourceStartMs, outputMs];
      outputMs += sourceEndMs - sourceStartMs;
      return { sourceStartMs, sourceEndMs, outputStartMs, inputStartMs };
    }),
  );
}
