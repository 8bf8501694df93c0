import { type AssetPayload, assetUrl } from "@playhead/recording";
import type { Fields } from "../json";
import { MAX_URL_CHARS } from "../limits";
import type { CapturedEvent } from "../session/state";
import { assetIn } from "./events";
import { AssetUses } from "./uses";

/** What the page tells of an `img` that has loaded. */
export interface ShownImage {
  url: string;
  width: number;
  height: number;
  isPersonal: boolean;
}

/** Which assets a session's replay names, and which of them it holds. */
export class RecordedAssets {
  readonly uses = new AssetUses();
  private readonly withContent = new Set<string>();
  private readonly withSize = new Set<string>();

  constructor(private readonly add: (asset: AssetPayload) => void) {}

  has(url: string): boolean {
    return this.withContent.has(url);
  }

  /** Takes each event that the session keeps. */
  noteKept(event: CapturedEvent): void {
    if (event.type !== "replay") return;
    const asset = assetIn(event);
    if (!asset) return this.uses.noteEvent(event.data as Fields);
    (asset.width ? this.withSize : this.withContent).add(asset.url);
    this.uses.noteStyles(asset._cssText, "sheet", asset.url);
  }

  /** Its size is recorded even if its content is not, so that a box can stand in its place. */
  noteImage({ url: address, width, height, isPersonal }: ShownImage): void {
    const url = assetUrl(address);
    if (!url || url.length > MAX_URL_CHARS) return;
    if (!this.withSize.has(url)) this.add({ url, width, height });
    this.uses.note(url, isPersonal ? "personal" : "element");
  }
}
