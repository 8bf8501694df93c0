import type { Answer, Input, Operation, Session } from "@playhead/client";
import {
  useMutation,
  type UseMutationOptions,
  type UseMutationResult,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useCallback, useRef, useSyncExternalStore } from "react";
import { call, hasToken } from "./client";
import { refresh } from "./queryClient";
import { currentSession, watchSession } from "./session";

export type OperationOptions<T> = Omit<UseQueryOptions<T>, "queryKey" | "queryFn">;

export function useOperation<N extends Operation>(
  operation: N,
  input: Input<N>,
  options?: OperationOptions<Answer<N>>,
): UseQueryResult<Answer<N>> {
  return useQuery({
    queryKey: [operation, input],
    queryFn: ({ signal }) => call(operation, input, { signal }),
    ...options,
  });
}

/** Like `useMutation`, but `mutate` does nothing while it is under way. `isPending` would tell of that too late. */
export function useAction<T, Given = void>(
  options: UseMutationOptions<T, Error, Given>,
): UseMutationResult<T, Error, Given> {
  const isUnderWay = useRef(false);
  const action = useMutation({ gcTime: 0, ...options });
  const mutate: typeof action.mutate = (...given) => {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    const end = (): void => void (isUnderWay.current = false);
    action.mutateAsync(...given).then(end, end);
  };
  return { ...action, mutate };
}

/** A write, which succeeds once the reads that it `changes` are fresh. Its answer goes with its component. */
export function useWrite<N extends Operation>(
  operation: N,
  ...changes: Operation[]
): UseMutationResult<Answer<N>, Error, Input<N>> {
  return useAction({ mutationFn: (input) => call(operation, input), onSuccess: () => refresh(...changes) });
}

/** Absent when signed out, and on a shared page. */
export function useSession(): Session | undefined {
  const session = useSyncExternalStore(watchSession, currentSession);
  return hasToken() ? undefined : session;
}

export function useCan(): (scope: string) => boolean {
  const scopes = useSession()?.key.scopes;
  return useCallback((scope) => scopes?.includes(scope) ?? false, [scopes]);
}
