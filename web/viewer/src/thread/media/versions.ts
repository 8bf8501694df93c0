import type { Answer, Asset, Thread } from "@playhead/client";
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { call, useCan } from "../../api";

export async function listAll(threadId: string): Promise<Asset[]> {
  const versions: Asset[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: Answer<"assets.list"> = await call("assets.list", { threadId, offset, limit: 100 });
    versions.push(...page.items);
    offset = page.nextOffset;
  }
  return versions;
}

/** Every version of the thread's media, oldest first and without marks. It is read only once an image is revised. */
export function useVersions(thread: Thread | undefined): UseQueryResult<Asset[]> {
  const { id = "", assets = [] } = thread ?? {};
  const revised = assets.filter(({ baseAssetId }) => baseAssetId).map(({ id }) => id);
  return useQuery({
    queryKey: ["assets.list", id, revised],
    queryFn: () => listAll(id),
    enabled: useCan()("assets.list") && revised.length > 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/** Oldest first. Absent while the earlier ones are not known. */
export function versionsOf(latest: Asset, all: Asset[] = []): Asset[] | undefined {
  if (!latest.baseAssetId) return [latest];
  if (!all.some(({ id }) => id === latest.id)) return undefined;
  return [...all.filter(({ id, captureId }) => captureId === latest.captureId && id !== latest.id), latest];
}
