// Makes what the review page shows, which is what it sends.

import { assemble, withCoverage } from "@playhead/capture";
import type { Recording, RecordingEvent, VideoSegment } from "@playhead/recording";
import type { StoredCapture } from "../storage/captures";
import type { Packet } from "../storage/database";
import { type Edits, isEdited, keptOf } from "../video/edits";
import { piecesOf, timePackets } from "../video/timing";
import { editFilm, type Film, packFilm, type Watch } from "../video/webm";

export interface Evidence {
  recording: Recording;
  film?: Film;
}

/** The server gives the real one. */
const LOCAL_ASSET_ID = "00000000-0000-4000-8000-000000000000";

function covered(recording: Recording, ...entry: [channel: "replay" | "console" | "video", string, string]): Recording {
  return { ...recording, coverage: withCoverage(recording.coverage, ...entry) };
}

function withEvents(recording: Recording, isKept: (event: RecordingEvent) => boolean): Recording {
  return { ...recording, events: recording.events.filter(isKept).map((event, seq) => ({ ...event, seq })) };
}

/** A later snapshot or change may show what was left out. */
function withoutReplay(recording: Recording, cause: string): Recording {
  const environment = { ...(recording.environment as object), replayStoppedAtMs: undefined };
  const rest = withEvents({ ...recording, environment }, ({ type }) => type !== "replay");
  return covered(rest, "replay", "unavailable", `DOM replay is left out, since ${cause}.`);
}

function withSegments(recording: Recording, segments: VideoSegment[], cause: string): Recording {
  const isShown = ({ atMs }: RecordingEvent): boolean =>
    segments.some(({ sourceStartMs, sourceEndMs }) => sourceStartMs <= atMs && atMs <= sourceEndMs);
  const detail = `Events outside the video's parts are left out, since ${cause}.`;
  const cut = withEvents({ ...recording, video: { assetId: LOCAL_ASSET_ID, offsetMs: 0, segments } }, isShown);
  return withoutReplay(noting(covered(cut, "console", "partial", detail), detail), cause);
}

/** Adds to what the video's coverage says already. */
function noting(recording: Recording, news: string): Recording {
  const before = recording.coverage.find(({ channel }) => channel === "video")?.detail;
  return covered(recording, "video", "partial", before ? `${before} ${news}` : news);
}

export async function evidenceOf({ record, events }: StoredCapture, packets: Packet[]): Promise<Evidence> {
  const { state, video } = record;
  let recording = assemble({ state, events });
  if (!video) return { recording };
  const timing = timePackets(packets, state, recording.durationMs);
  const [first, second] = timing.segments;
  if (!first) {
    return {
      recording: covered(
        recording,
        "video",
        "unavailable",
        `No video was kept: ${video.failure ?? "no frame arrived"}.`,
      ),
    };
  }
  recording = { ...recording, mode: "video", video: { assetId: LOCAL_ASSET_ID, offsetMs: 0 } };
  if (state.pauses.length > 0) recording = noting(recording, "The time of pauses and comments is left out.");
  // A video that only ends early needs no segments.
  if (second || first.sourceStartMs > 0) {
    recording = withSegments(recording, timing.segments, "the video has a gap outside the approved origins");
  }
  return { recording, film: await packFilm(timing, video) };
}

export async function edited(evidence: Evidence, edits: Edits, watch: Watch): Promise<Evidence> {
  const { recording, film } = evidence;
  if (!film || !isEdited(edits)) return evidence;
  const pieces = piecesOf(film.segments, film.durationMs, keptOf(edits, recording.durationMs));
  const cut = await editFilm(film, pieces, edits.boxes, watch);
  const trimmed = edits.kept ? withSegments(recording, cut.segments, "the video was trimmed") : recording;
  const boxed = edits.boxes.length > 0 ? noting(trimmed, "Parts of the picture are blacked out.") : trimmed;
  return { recording: withoutReplay(boxed, "the video was edited"), film: cut };
}

/** Without the events of comments that were removed. */
export function withComments(recording: Recording, ids: string[]): Recording {
  return withEvents(recording, ({ type, data }) => {
    const { action, annotationId } = data as { action?: string; annotationId: string };
    return type !== "activity" || action !== "annotation" || ids.includes(annotationId);
  });
}
