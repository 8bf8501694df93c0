import type { Recorder } from "@playhead/client";
import type { UseQueryResult } from "@tanstack/react-query";
import { useCan, useOperation } from "../api";

const POLL_MS = 3000;

/** Is read again and again, since whoever looks at it is usually trying a page meanwhile. */
export function useRecorder(projectId: string): UseQueryResult<Recorder> {
  return useOperation("recorder.get", { projectId }, { enabled: useCan()("recorder.get"), refetchInterval: POLL_MS });
}
