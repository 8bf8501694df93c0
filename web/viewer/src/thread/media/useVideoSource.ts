import type { Asset, Summary, Thread } from "@playhead/client";
import type { VideoSource } from "@playhead/player";
import { useMemo } from "react";
import { useAssetUrl } from "./useAssetUrl";

export function videoOf(thread: Thread, { video }: Pick<Summary, "video">): Asset | undefined {
  return thread.assets.find(({ id, rendition }) => id === video?.assetId && rendition === "tabVideo");
}

export function useVideoSource(asset: Asset | undefined, summary: Summary): VideoSource | undefined {
  const { url, lack } = useAssetUrl(asset);
  const unavailable = summary.video && !asset ? "It was not uploaded, or is past its retention period." : lack;
  const durationMs = asset?.durationMs;
  return useMemo(() => {
    if (unavailable) return { unavailable };
    return url && durationMs ? { url, durationMs } : undefined;
  }, [url, durationMs, unavailable]);
}
