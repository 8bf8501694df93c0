import type { Asset } from "@playhead/client";
import { formatTime } from "@playhead/player";
import { EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAssetUrl } from "./useAssetUrl";

export function nameOf({ rendition, recordingFrame }: Asset): string {
  if (rendition === "tabVideo") return "Video";
  return recordingFrame ? `Frame at ${formatTime(recordingFrame.atMs)}` : "Screenshot";
}

/** An image or a video, or why it cannot be shown. */
export function Picture({ asset }: { asset: Asset }): ReactNode {
  const { url, lack } = useAssetUrl(asset);
  const [broken, setBroken] = useState<string>();
  const onError = (): void => setBroken(url);
  if (lack || !url || broken === url) {
    return (
      <span className="media-picture media-lack muted">
        {(lack || url) && <EyeOff />}
        {lack ?? (url ? "The file could not be loaded." : "Loading…")}
      </span>
    );
  }
  if (asset.rendition === "tabVideo") return <video className="media-picture" src={url} controls onError={onError} />;
  return <img className="media-picture" src={url} alt={nameOf(asset)} loading="lazy" onError={onError} />;
}
