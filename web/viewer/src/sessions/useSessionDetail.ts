import type { SessionDetail } from "@playhead/client";
import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useRef } from "react";
import { call } from "../api";
import { isRefusal } from "../api/queryClient";
import type { SessionName } from "./address";

export type SessionTarget = SessionName | { threadId: string };

/** Each flush cuts a recording, so they are about this far apart. */
const FLUSH_MS = 8000;
const PENDING_POLL_MS = 2000;
/** Leaves the first frame time to come. */
const SHORTEST_PAUSE_MS = 500;

function awaitsRecording({ recordings }: SessionDetail): boolean {
  return recordings.some(({ isReadable, state }) => !isReadable && state !== "rejected");
}

/**
 * The first read waits for nothing. A running session is then flushed once, and again only while its reader is near the
 * end. Nothing is read while the page is hidden.
 */
export function useSessionDetail(target: SessionTarget, isNearEnd: boolean): UseQueryResult<SessionDetail> {
  const queries = useQueryClient();
  const flushedAt = useRef(-Infinity);
  const queryKey = ["sessions.get", target];
  const wantsFlush = (): boolean => isNearEnd || flushedAt.current === -Infinity;
  const dueInMs = (): number => flushedAt.current + FLUSH_MS - performance.now();
  return useQuery({
    queryKey,
    queryFn({ signal }) {
      const isRunning = queries.getQueryData<SessionDetail>(queryKey)?.session.state === "running";
      const flush =
        isRunning && wantsFlush() && dueInMs() < SHORTEST_PAUSE_MS && document.visibilityState === "visible";
      if (flush) flushedAt.current = performance.now();
      return call("sessions.get", { ...target, flush }, { signal });
    },
    gcTime: 0,
    refetchOnWindowFocus: true,
    refetchInterval({ state: { data, error } }) {
      if (!data || isRefusal(error)) return false;
      const isRunning = data.session.state === "running";
      const untilFlushMs = isRunning && wantsFlush() ? Math.max(dueInMs(), SHORTEST_PAUSE_MS) : FLUSH_MS;
      return awaitsRecording(data) ? Math.min(untilFlushMs, PENDING_POLL_MS) : isRunning && untilFlushMs;
    },
  });
}
