import type { Recording, RedactionReport } from "@playhead/recording";
import type { UseQueryResult } from "@tanstack/react-query";
import { isApiError, type Items, type Summary, type Thread, useOperation } from "../api";

const PENDING_POLL_MS = 2000;

export interface Whole {
  recording: Recording;
  redactions: RedactionReport;
}

export function isOnItsWay({ state }: Summary): boolean {
  return state === "pending" || state === "sanitized";
}

// Nothing here outlives its page, so that what is erased does not come back from a cache.

export function useThread(threadId: string): UseQueryResult<Thread> {
  return useOperation<Thread>(
    "threads.get",
    { threadId },
    {
      gcTime: 0,
      refetchOnWindowFocus: true,
      refetchInterval: ({ state: { data, error } }) =>
        !error && data && (data.draft || data.pendingEvidence.recordings > 0) ? PENDING_POLL_MS : false,
    },
  );
}

/** Newest first. A thread takes no more than one page has. */
export function useRecordings(threadId: string, isDraft: boolean): UseQueryResult<Items<Summary>> {
  return useOperation<Items<Summary>>(
    "recordings.list",
    { threadId },
    {
      gcTime: 0,
      refetchOnWindowFocus: true,
      refetchInterval: ({ state: { data, error } }) =>
        !error && (isDraft || data?.items.some(isOnItsWay)) ? PENDING_POLL_MS : false,
    },
  );
}

export function useWholeRecording(recordingId: string): UseQueryResult<Whole> {
  return useOperation<Whole>(
    "recordings.get",
    { recordingId },
    {
      gcTime: 0,
      staleTime: Infinity,
      structuralSharing: false,
      refetchInterval: ({ state: { error } }) => (isApiError(error, "UPLOAD_PENDING") ? PENDING_POLL_MS : false),
    },
  );
}
