import { type Answer, isApiError, type Summary, type Thread } from "@playhead/client";
import { holdsFirstFrame } from "@playhead/player";
import type { Recording } from "@playhead/recording";
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { useOperation } from "../api";
import { endOpening, openingOf } from "../api/opening";
import { isSanitizing } from "./media/states";

const PENDING_POLL_MS = 2000;
/** The server may clear a video once its recording is indexed, and no field tells whether it has looked yet. */
const VIDEO_CHECK_MS = 30_000;

export type Whole = Answer<"recordings.get">;

/** Its evidence will change by itself. Media that awaits approval does not. */
export function isFilling({ draft, pendingEvidence, assets, updatedAt }: Thread): boolean {
  const hasPendingVideo = assets.some(
    ({ rendition, redaction }) => rendition === "tabVideo" && redaction === "pending",
  );
  const isRecent = Math.abs(Date.now() - Date.parse(updatedAt)) < VIDEO_CHECK_MS;
  return draft || pendingEvidence.recordings > 0 || assets.some(isSanitizing) || (hasPendingVideo && isRecent);
}

// Nothing here outlives its page, so that what is erased does not come back from a cache.

export function useThread(threadId: string): UseQueryResult<Thread> {
  return useOperation(
    "threads.get",
    { threadId },
    {
      gcTime: 0,
      refetchOnWindowFocus: true,
      refetchInterval: ({ state: { data, error } }) => (!error && data && isFilling(data) ? PENDING_POLL_MS : false),
    },
  );
}

/** Newest first. A thread takes no more than one page has, except a session's, whose list is not used. */
export function useRecordings(threadId: string, thread: Thread | undefined): UseQueryResult<Answer<"recordings.list">> {
  const list = useOperation(
    "recordings.list",
    { threadId },
    {
      enabled: !thread?.sessionId,
      gcTime: 0,
      refetchOnWindowFocus: true,
      refetchInterval: ({ state: { data, error } }) =>
        !error && data?.items.some(({ state }) => state === "pending") ? PENDING_POLL_MS : false,
    },
  );
  // Each upload raises the thread's revision.
  const [{ refetch }, revision] = [list, thread?.sessionId ? undefined : thread?.revision];
  useEffect(() => void (revision && refetch()), [revision, refetch]);
  return list;
}

export function useWholeRecording(recordingId: string | undefined): UseQueryResult<Whole> {
  return useOperation(
    "recordings.get",
    { recordingId: recordingId ?? "" },
    {
      enabled: recordingId !== undefined,
      gcTime: 0,
      staleTime: Infinity,
      structuralSharing: false,
      refetchInterval: ({ state: { error } }) => (isApiError(error, "UPLOAD_PENDING") ? PENDING_POLL_MS : false),
    },
  );
}

/** A large recording as far as its first frame. If that cannot be read, the whole one will say why. */
export function useOpening(summary: Summary, isWanted: boolean): Recording | undefined {
  const input = isWanted ? openingOf(summary) : undefined;
  const options = { enabled: input !== undefined, gcTime: 0, staleTime: Infinity, structuralSharing: false };
  const { data, isLoading } = useOperation("recordings.events", input ?? { recordingId: "" }, options);
  const events = data?.items;
  const { id, startedAt, durationMs, mode, url, privacy, coverage } = summary;
  const usable = useMemo(() => {
    if (!events) return undefined;
    const outline = { id, startedAt, durationMs, mode, url, privacy, coverage };
    const opening: Recording = { schemaVersion: 1, ...outline, environment: null, events };
    return holdsFirstFrame(opening) ? opening : undefined;
  }, [events, id, startedAt, durationMs, mode, url, privacy, coverage]);
  useEffect(() => void (isLoading || usable || endOpening()), [isLoading, usable]);
  return usable;
}
