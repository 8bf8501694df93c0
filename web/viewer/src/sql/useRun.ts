import { queryOptions, useQuery, type UseQueryOptions } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useHistoryState } from "wouter/use-browser-location";
import { queryClient } from "../api/queryClient";
import { setParameters, useParameters } from "../ui/address";
import { runQuery, type TimedAnswer } from "./answer";

/** Proxies refuse a longer address. Such a query is kept in the history alone. */
const LONGEST_IN_ADDRESS = 6000;

export type Outcome =
  | { status: "idle" | "running" | "cancelled" }
  | { status: "failed"; error: unknown }
  | { status: "done"; answer: TimedAnswer; at: number };

interface Run {
  /** The query in the address. */
  query: string | undefined;
  outcome: Outcome;
  run(query: string): void;
  cancel(): void;
}

function options(query: string | undefined, projectId: string | undefined): UseQueryOptions<TimedAnswer> {
  return queryOptions<TimedAnswer>({
    queryKey: ["sql.query", { query, projectId }],
    queryFn: ({ signal }) => runQuery({ query: query ?? "", projectId }, signal),
    retry: false,
    structuralSharing: false,
  });
}

/**
 * A query is sent by `run`, or again on the way back to it after a reload, and never by a link. Its answer is cached, so
 * that it is still there on the way back from a recording.
 */
export function useRun(projectId: string | undefined): Run {
  const inAddress = useParameters().get("q") ?? undefined;
  const ran = useHistoryState<{ query?: string; projectId?: string } | null>();
  const query = ran?.query ?? inAddress;
  const current = options(query, projectId);
  const { data, dataUpdatedAt, error, isFetching } = useQuery({ ...current, enabled: false });
  const [cancelled, setCancelled] = useState<string>();
  const again = ran?.projectId === projectId ? ran?.query : undefined;
  useEffect(() => {
    const earlier = options(again, projectId);
    const state = queryClient.getQueryState(earlier.queryKey);
    if (again !== undefined && !state?.data && !state?.error) void queryClient.prefetchQuery(earlier);
  }, [again, projectId]);

  function outcome(): Outcome {
    if (isFetching) return { status: "running" };
    if (query !== undefined && cancelled === query) return { status: "cancelled" };
    if (error) return { status: "failed", error };
    return data ? { status: "done", answer: data, at: dataUpdatedAt } : { status: "idle" };
  }

  return {
    query,
    outcome: outcome(),
    run(text) {
      setCancelled(undefined);
      const q = encodeURIComponent(text).length > LONGEST_IN_ADDRESS ? "" : text;
      setParameters({ q, row: "" }, { query: text, projectId });
      void queryClient.prefetchQuery(options(text, projectId));
    },
    cancel() {
      setCancelled(query);
      void queryClient.cancelQueries(current);
    },
  };
}
