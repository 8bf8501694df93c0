import { assetIn } from "../assets/events";
import { Repeats } from "../assets/repeats";
import { brokenBound, type Fields, jsonBytes, textBytes } from "../json";
import { DEFAULT_LIMITS, type Limits } from "../limits";
import { FULL_SNAPSHOT } from "../rrweb";
import type { CapturedEvent } from "./state";

/** For `"seq":1000000,` and the comma after the event. */
const SEQ_BYTES = 15;
/** Images leave the rest for stylesheets and fonts, which the whole page needs. */
const SHARE_OF_IMAGES = 2 / 3;

export interface Excess {
  /** What is over its limit. */
  of: "event" | "replay" | "recording" | "assets";
  limit: string;
}

export function sizeText(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`;
}

export class Budget {
  private events = 0;
  private bytes = 0;
  private replayBytes = 0;
  private assetBytes = 0;
  private readonly repeats = new Repeats();

  constructor(private readonly limits: Limits) {}

  get spentBytes(): number {
    return this.bytes;
  }

  get spareBytes(): number {
    return this.limits.maxBytes - this.bytes;
  }

  /** Pictures of a canvas may fill half of the replay, so that they never end it. */
  hasRoomForCanvas(bytes: number): boolean {
    return this.replayBytes + bytes <= Math.min(this.limits.maxReplayBytes, this.limits.maxBytes) / 2;
  }

  /** For events that were counted, and have become longer. */
  grow(bytes: number): void {
    this.bytes += bytes;
  }

  /** Data that passes may be walked recursively. */
  checkShape({ type, data }: CapturedEvent): Excess | undefined {
    const { maxSnapshotNodes, maxEventNodes, maxDepth } = this.limits;
    const maxNodes = type === "replay" && (data as Fields).type === FULL_SNAPSHOT ? maxSnapshotNodes : maxEventNodes;
    const broken = brokenBound(data, maxNodes, maxDepth);
    return broken && { of: "event", limit: broken === "nodes" ? `${maxNodes} values` : `${maxDepth} levels` };
  }

  /** Counts the event, if it fits. A stylesheet counts once, as it is sent. */
  spend(event: CapturedEvent): Excess | undefined {
    const { maxEvents, maxBytes, maxReplayBytes, maxSnapshotBytes, maxEventBytes } = this.limits;
    if (assetIn(event)) return this.spendOnAsset(event);
    const bytes = (event.type === "replay" ? textBytes(this.repeats.stringify(event)) : jsonBytes(event)) + SEQ_BYTES;
    const [maxOwnBytes, replayBytes] = event.type === "replay" ? [maxSnapshotBytes, bytes] : [maxEventBytes, 0];
    if (bytes > maxOwnBytes) return { of: "event", limit: sizeText(maxOwnBytes) };
    if (this.replayBytes + replayBytes > maxReplayBytes) return { of: "replay", limit: sizeText(maxReplayBytes) };
    if (this.bytes + bytes > maxBytes) return { of: "recording", limit: sizeText(maxBytes) };
    if (this.events >= maxEvents) return { of: "recording", limit: `${maxEvents} events` };
    this.events += 1;
    this.bytes += bytes;
    this.replayBytes += replayBytes;
    return undefined;
  }

  private spendOnAsset(event: CapturedEvent): Excess | undefined {
    // A session that an earlier version saved has no such limit.
    const { maxAssetBytes = DEFAULT_LIMITS.maxAssetBytes, maxEvents } = this.limits;
    const bytes = jsonBytes(event) + SEQ_BYTES;
    const share = assetIn(event)?._dataUrl?.startsWith("data:image/") ? SHARE_OF_IMAGES : 1;
    if (this.assetBytes + bytes > maxAssetBytes * share) return { of: "assets", limit: sizeText(maxAssetBytes) };
    if (this.events >= maxEvents) return { of: "assets", limit: `${maxEvents} events` };
    this.events += 1;
    this.assetBytes += bytes;
    return undefined;
  }
}
