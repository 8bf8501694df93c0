import { videoTimeOf } from "@playhead/player";
import type { Box, Recording } from "@playhead/recording";
import type { Still } from "../storage/database";
import type { Evidence } from "./evidence";

export function videoTimeAt({ recording, film }: Evidence, atMs: number): number | undefined {
  return recording.video && film && videoTimeOf(recording.video, atMs, film.durationMs);
}

/** The server ties each still of a video recording to a time in the video. */
export function isInVideo(evidence: Evidence, { atMs }: Still): boolean {
  return !evidence.film || videoTimeAt(evidence, atMs) !== undefined;
}

/** The server compares boxes with the DOM replay, and can do nothing with them once that is left out. */
export function boxesToSend({ events }: Recording, { boxes }: Still): Box[] | undefined {
  return boxes && events.some(({ type }) => type === "replay") ? boxes : undefined;
}
