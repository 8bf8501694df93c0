import { type EventMask, INCREMENTAL, MUTATION } from "@playhead/capture/parts";
import { assetOf } from "../record/images";
import { holderOfTree, type RrwebEvent, type SerializedNode } from "../record/mutations";
import type { SegmentEvent } from "./backlog";

/** A tree of at most this many nodes is one piece. */
const NODES_PER_PIECE = 300;
const GAP = "\0";

/** The event's JSON, masked, in pieces that each take little time. */
export function* maskedJsonOf(event: SegmentEvent, mask: EventMask): Generator<string> {
  const { type, data } = event;
  const replay = type === "replay" ? (data as unknown as RrwebEvent) : undefined;
  const [holder, asset] = replay ? [holderOfTree(replay), assetOf(replay)] : [];
  // As an attribute, so that its address stays that of the image's element.
  if (asset) mask.apply(type, { type: INCREMENTAL, data: { source: MUTATION, attributes: [{ attributes: asset }] } });
  const maskedJson = (): string => JSON.stringify({ ...event, data: mask.apply(type, data) });
  if (!holder) return yield maskedJson();

  const { node } = holder;
  Object.assign(holder, { node: GAP });
  const [before = "", after = ""] = maskedJson().split(JSON.stringify(GAP));
  yield before;
  yield* piecesOf(node, undefined, mask);
  yield after;
}

function* piecesOf(node: SerializedNode, parentId: number | undefined, mask: EventMask): Generator<string> {
  const maskedJson = (tree: SerializedNode): string => {
    mask.apply("replay", { type: INCREMENTAL, data: { source: MUTATION, adds: [{ parentId, node: tree }] } });
    return JSON.stringify(tree);
  };
  if (roomLeft(node, NODES_PER_PIECE) >= 0) return yield maskedJson(node);
  const { childNodes = [], ...own } = node;
  yield `${maskedJson(own).slice(0, -1)},"childNodes":[`;
  for (const [position, child] of childNodes.entries()) {
    if (position > 0) yield ",";
    yield* piecesOf(child, node.id, mask);
  }
  yield "]}";
}

/** Less the tree's nodes. It stops counting below 0. */
function roomLeft({ childNodes = [] }: SerializedNode, room: number): number {
  room -= 1;
  for (const child of childNodes) if (room < 0 || (room = roomLeft(child, room)) < 0) break;
  return room;
}
