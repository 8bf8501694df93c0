import { cut } from "../model/format";

export type AssetKind = "image" | "stylesheet" | "font" | "frame" | "media" | "canvas";

export interface BlockedAsset {
  kind: AssetKind;
  /** Empty if none was recorded. */
  url: string;
}

const LONGEST_URL = 500;

/** What the replayed page refers to and is not given. */
export class BlockedAssets {
  private readonly assets = new Map<string, BlockedAsset>();
  private listed: BlockedAsset[] | undefined;

  /** A stylesheet, a frame or a canvas is known by its node, since its content may be recorded later. */
  add(kind: AssetKind, address: string, nodeId?: unknown): void {
    const url = cut(address, LONGEST_URL);
    const isOfNode = ["stylesheet", "frame", "canvas"].includes(kind) && typeof nodeId === "number";
    const key = isOfNode ? `node ${nodeId}` : `${kind} ${url}`;
    if (this.assets.get(key)?.url === url) return;
    this.assets.set(key, { kind, url });
    this.listed = undefined;
  }

  /** The node's content has arrived in the recording. */
  supply(nodeId: unknown): void {
    if (typeof nodeId === "number" && this.assets.delete(`node ${nodeId}`)) this.listed = undefined;
  }

  /** The same array until something changes. */
  list(): BlockedAsset[] {
    return (this.listed ??= [...this.assets.values()]);
  }
}
