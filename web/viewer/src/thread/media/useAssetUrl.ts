import type { Asset } from "@playhead/client";
import { useEffect, useState } from "react";
import { download, useCan, useSession } from "../../api";
import { isCleared, isSanitizing } from "./states";

export interface AssetUrl {
  /** Absent while it is loading. */
  url?: string;
  /** Why it cannot be shown. */
  lack?: string;
}

function withheld({ redaction }: Asset): string {
  if (redaction === "sanitizing") return "It shows once the server has redacted it.";
  return redaction === "pending" ? "It is withheld until a reviewer approves it." : "A reviewer has rejected it.";
}

/** An element sends a cookie by itself, but not a share link's token, so a shared page downloads the file first. */
export function useAssetUrl(asset: Asset | undefined): AssetUrl {
  const hasCookie = useSession() !== undefined;
  const isReviewer = useCan()("assets.review");
  const path = asset && (isCleared(asset) || (isReviewer && !isSanitizing(asset))) ? asset.url : undefined;
  const [loaded, setLoaded] = useState<AssetUrl & { path: string }>();

  useEffect(() => {
    if (hasCookie || !path) return;
    const request = new AbortController();
    download(path, request.signal).then(
      (file) => {
        if (request.signal.aborted) return;
        const url = URL.createObjectURL(file);
        request.signal.addEventListener("abort", () => URL.revokeObjectURL(url));
        setLoaded({ path, url });
      },
      (error: Error) => request.signal.aborted || setLoaded({ path, lack: error.message }),
    );
    return () => request.abort();
  }, [hasCookie, path]);

  if (!path) return { lack: asset && withheld(asset) };
  if (hasCookie) return { url: path };
  return loaded?.path === path ? loaded : {};
}
