import { ASSET_TAG, assetUrl, type Recording } from "@playhead/recording";
import { EventType } from "@rrweb/types";
import { fieldsOf, numberOf, textOf } from "../../model/json";
import type { Lookups } from "../../model/lookups";
import type { Size } from "../../model/outline";
import { Store } from "../../model/store";

export interface Asset {
  cssText?: string;
  dataUrl?: string;
  /** Of an image, also if it was withheld. */
  size?: Size;
}

/** A recording may name any number of addresses. */
const MOST_ASKED = 5000;

interface LibraryState {
  isAsking: boolean;
  hasFailed: boolean;
}

function recordedIn({ events }: Recording): Map<string, Asset> {
  const assets = new Map<string, Asset>();
  for (const event of events) {
    const { type, data } = fieldsOf(event.data);
    if (event.type !== "replay" || type !== EventType.Custom || fieldsOf(data).tag !== ASSET_TAG) continue;
    const payload = fieldsOf(fieldsOf(data).payload);
    const url = assetUrl(textOf(payload.url) ?? "");
    if (!url) continue;
    const [known, width, height] = [assets.get(url), numberOf(payload.width), numberOf(payload.height)];
    assets.set(url, {
      cssText: known?.cssText ?? textOf(payload._cssText),
      dataUrl: known?.dataUrl ?? textOf(payload._dataUrl),
      size: known?.size ?? (width && height ? { width, height } : undefined),
    });
  }
  return assets;
}

/** The assets that a replay may show: those anywhere in its recording, and else those of the project's releases. */
export class AssetLibrary extends Store<LibraryState> {
  /** Counts the times that it has gained assets. */
  revision = 0;
  private recording: Recording | undefined;
  private recordingId = "";
  private recorded = new Map<string, Asset>();
  /** Its recorder kept assets, and lost none. */
  private hasAllLoaded = false;
  /** An address that is asked for has an entry at once. */
  private readonly released = new Map<string, Asset>();
  private unasked: string[] = [];

  constructor(
    private readonly load: Lookups["loadAssets"],
    private readonly onLoaded: () => void,
  ) {
    super({ isAsking: false, hasFailed: false });
  }

  /** `recordingId` is that of a stored recording, which a session's stretch of events is not. */
  use(recording: Recording, recordingId: string): void {
    this.recordingId = recordingId;
    if (recording === this.recording) return;
    [this.recording, this.recorded] = [recording, recordedIn(recording)];
    if (this.recorded.size > 0) this.revision += 1;
    const keptAny = [...this.recorded.values()].some(({ cssText, dataUrl }) => cssText || dataUrl);
    this.hasAllLoaded = keptAny && !recording.coverage.some(({ channel }) => channel === "assets");
  }

  /** A stylesheet declares many more fonts than its page loads. */
  isUnusedFont(url: string): boolean {
    return this.hasAllLoaded && !this.recorded.has(url);
  }

  /** Without a content, the next `askForMissing` looks for one. */
  find(url: string): Asset {
    const own = this.recorded.get(url);
    if (own?.cssText || own?.dataUrl) return own;
    if (this.load && !this.released.has(url) && this.released.size < MOST_ASKED && url.startsWith("http")) {
      this.released.set(url, {});
      this.unasked.push(url);
    }
    return { ...this.released.get(url), size: own?.size };
  }

  async askForMissing(): Promise<void> {
    if (this.state.isAsking || this.unasked.length === 0) return;
    this.update({ isAsking: true });
    // A stylesheet that arrives may name more.
    while (this.unasked.length > 0) await this.ask(this.unasked.splice(0));
    this.update({ isAsking: false });
  }

  private async ask(urls: string[]): Promise<void> {
    const found = await this.load?.(this.recordingId, urls).catch(() => this.update({ hasFailed: true }));
    if (!found?.length) return;
    for (const { url, cssText, dataUrl } of found)
      this.released.set(url, { cssText: textOf(cssText), dataUrl: textOf(dataUrl) });
    this.revision += 1;
    this.onLoaded();
  }
}
