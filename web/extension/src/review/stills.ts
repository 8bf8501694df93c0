import { videoTimeOf } from "@playhead/player";
import type { Still } from "../storage/database";
import type { Evidence } from "./evidence";

export function videoTimeAt({ recording, film }: Evidence, atMs: number): number | undefined {
  return recording.video && film && videoTimeOf(recording.video, atMs, film.durationMs);
}

/** The server ties each still of a video recording to a time in the video. */
export function isInVideo(evidence: Evidence, { atMs }: Still): boolean {
  return !evidence.film || videoTimeAt(evidence, atMs) !== undefined;
}
