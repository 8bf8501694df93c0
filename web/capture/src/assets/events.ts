import { ASSET_TAG, type AssetPayload, CANVAS_ATTRIBUTE } from "@playhead/recording";
import { type Fields, isFields } from "../json";
import type { TextMask } from "../mask/text";
import { attributesEvent } from "../nodes";
import { CUSTOM } from "../rrweb";
import type { CapturedEvent } from "../session/state";

export function assetEvent(payload: AssetPayload): { type: number; data: Fields } {
  return { type: CUSTOM, data: { tag: ASSET_TAG, payload } };
}

export function canvasEvent(id: number, picture: string): Fields {
  return attributesEvent([{ id, attributes: { [CANVAS_ATTRIBUTE]: picture } }]);
}

/** Absent for any other event. */
export function assetIn({ type, data: event }: CapturedEvent): AssetPayload | undefined {
  const data = type === "replay" && isFields(event) && event.type === CUSTOM ? event.data : undefined;
  return isFields(data) && data.tag === ASSET_TAG ? (data.payload as AssetPayload) : undefined;
}

/** Masks it in place. An asset with a secret in its address is somebody's own, and loses its content. */
export function maskAsset(asset: AssetPayload, mask: TextMask): void {
  const url = mask.value(asset.url);
  if (url !== asset.url) {
    asset.url = url;
    delete asset._cssText;
    delete asset._dataUrl;
  }
  if (asset._cssText) asset._cssText = mask.code(asset._cssText);
}

/** The assets in which `mask` masks something, with their positions. */
export function assetsChangedBy(mask: TextMask, events: CapturedEvent[]): [number, CapturedEvent][] {
  return [...events.entries()].filter(([, event]) => {
    const [asset, changesBefore] = [assetIn(event), mask.changes];
    if (asset) maskAsset(asset, mask);
    return mask.changes > changesBefore;
  });
}
