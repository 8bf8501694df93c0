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
