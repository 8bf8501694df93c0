import {
  assetEvent,
  CUSTOM,
  InlineImages,
  isCalledPersonal,
  isWithin,
  MAX_URL_CHARS,
  nodeOf,
  type PageContext,
} from "@playhead/capture/parts";
import { type AssetPayload, assetUrl } from "@playhead/recording";
import { guarded } from "../guard";
import type { RrwebEvent, SerializedNode } from "./mutations";

const MOST_REMEMBERED = 5000;

export function assetOf({ type, data }: RrwebEvent): AssetPayload | undefined {
  return type === CUSTOM ? (data as { payload: AssetPayload }).payload : undefined;
}

/** Reports the size of each image, and never its pixels. A replay that lacks the file then keeps the page's layout. */
export class Images {
  private readonly reported = new Set<string>();
  private readonly blocked: string;
  private readonly inline: InlineImages;

  constructor(
    context: PageContext,
    private readonly send: (event: RrwebEvent) => void,
  ) {
    this.blocked = [".rr-block", context.blocked].filter(Boolean).join();
    this.inline = new InlineImages(context, false);
  }

  /** A snapshot must play without what came before it. */
  reportAgain(): void {
    this.reported.clear();
  }

  /** Takes any node that rrweb has read, or any change of attributes, and withholds its personal inline images. */
  watch({ id, tagName, attributes }: SerializedNode): void {
    if (attributes) this.inline.withhold(attributes, () => isCalledPersonal(nodeOf(id) as Element | null));
    const image = tagName === "img" && (nodeOf(id) as HTMLImageElement | null);
    if (!image) return;
    image.addEventListener("load", this.onLoad);
    // After the event that brings it.
    queueMicrotask(() => this.report(image));
  }

  private readonly onLoad = ({ target }: Event): void => this.report(target as HTMLImageElement);

  private readonly report = guarded((image: HTMLImageElement): void => {
    const { complete, currentSrc, isConnected, naturalWidth: width, naturalHeight: height } = image;
    const isInline = currentSrc.startsWith("data:");
    const url =
      complete && width && isConnected && (isInline ? this.inline.addressOf(currentSrc) : assetUrl(currentSrc));
    if (!url || url.length > MAX_URL_CHARS || this.reported.has(url) || isWithin(image, this.blocked)) return;
    if (this.reported.size >= MOST_REMEMBERED) this.reportAgain();
    this.reported.add(url);
    this.send({ ...assetEvent({ url, width, height }), timestamp: Date.now() });
  });
}
