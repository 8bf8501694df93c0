import type { Asset } from "@playhead/client";

export function isCleared({ redaction }: Asset): boolean {
  return redaction === "sanitized" || redaction === "reviewed";
}

export function isSanitizing({ redaction }: Asset): boolean {
  return redaction === "sanitizing";
}

export function countIn(assets: Asset[], state: Asset["redaction"]): number {
  return assets.filter(({ redaction }) => redaction === state).length;
}

/** Whether a key may save a new version of it. */
export function mayDrawOn(asset: Asset, can: (scope: string) => boolean): boolean {
  const isSeen = isCleared(asset) || (asset.redaction === "pending" && can("assets.review"));
  return asset.rendition !== "tabVideo" && isSeen && can("assets.upload");
}
