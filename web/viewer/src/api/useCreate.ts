import type { Answer, Input, Operation } from "@playhead/client";
import type { UseMutationResult } from "@tanstack/react-query";
import { useRef } from "react";
import { call } from "./client";
import { useAction } from "./hooks";
import { mayPass, queryClient, refresh } from "./queryClient";

type List = "keys.list" | "holds.list" | "webhooks.list";

type Item<L extends List> = { id: string } & (Answer<L> extends { items: (infer T)[] } ? T : never);

interface Listed<L extends List> {
  list: L;
  input: Input<L>;
  /** Whether this is what the form would create. */
  isSame: (item: Item<L>) => boolean;
  /** What to say if an earlier try turns out to have created it. */
  ifDone: string;
}

/** For a write that the server cannot tell from its retry. After a lost answer it looks at the list before it tries again. */
export function useCreate<N extends Operation, L extends List>(
  operation: N,
  { list, input, isSame, ifDone }: Listed<L>,
): UseMutationResult<Answer<N>, Error, Input<N>> {
  const beforeLostTry = useRef<Set<string>>(undefined);
  async function create(fields: Input<N>): Promise<Answer<N>> {
    const known = beforeLostTry.current;
    const listed = known && ((await call(list, input)) as { items: Item<L>[] });
    if (listed?.items.some((item) => !known?.has(item.id) && isSame(item))) throw new Error(ifDone);
    const shown = queryClient.getQueryData<Answer<List>>([list, input])?.items ?? [];
    return call(operation, fields).catch((error: unknown) => {
      if (mayPass(error)) beforeLostTry.current ??= new Set(shown.map(({ id }) => id));
      throw error;
    });
  }
  return useAction({
    mutationFn: create,
    onSuccess: () => refresh(list),
    onError: () => void refresh(list),
  });
}
