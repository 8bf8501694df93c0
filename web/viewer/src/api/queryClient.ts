import { ApiError } from "@playhead/client";
import { QueryClient } from "@tanstack/react-query";
import { onKeyLeft } from "./session";

const RETRIES = 2;

/** Also whether a write may have been done all the same. */
export function mayPass(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

/** The thing is gone or not for this reader, so what was read of it before must not stay in sight. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429;
}

// The server may be on this machine, so being offline is no reason to hold a request back.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) => failures < RETRIES && mayPass(error),
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      networkMode: "always",
    },
    mutations: { networkMode: "always" },
  },
});

onKeyLeft(() => queryClient.clear());

/** Reads again whatever is shown of these operations. */
export async function refresh(...operations: string[]): Promise<void> {
  const again = async (operation: string): Promise<void> => {
    // A first read that is under way may be from before the change, and would be taken for the fresh one.
    await queryClient.cancelQueries({ queryKey: [operation] });
    await queryClient.invalidateQueries({ queryKey: [operation] });
  };
  await Promise.all(operations.map(again));
}
