import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type Asset, call, type Items, useCan } from "../../api";

async function versionsOf({ threadId, captureId }: Asset): Promise<Asset[]> {
  const versions: Asset[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: Items<Asset> & { nextOffset: number | null } = await call("assets.list", {
      threadId,
      offset,
      limit: 100,
    });
    versions.push(...page.items.filter((asset) => asset.captureId === captureId));
    offset = page.nextOffset;
  }
  return versions;
}

/** Oldest first, and without their marks. */
export function useVersions(latest: Asset): UseQueryResult<Asset[]> {
  const enabled = useCan()("assets.list");
  return useQuery({ queryKey: ["assets.list", latest.id], queryFn: () => versionsOf(latest), enabled, gcTime: 0 });
}
