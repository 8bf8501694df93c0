import type { RecordingEvent } from "@playhead/recording";
import { IncrementalSource, MouseInteractions } from "@rrweb/types";
import { type Fields, fieldsOf, itemsOf, numberOf } from "../model/json";

export const POINTER_MOVES: unknown[] = [
  IncrementalSource.MouseMove,
  IncrementalSource.TouchMove,
  IncrementalSource.Drag,
];
const PRESSES: unknown[] = [
  MouseInteractions.Click,
  MouseInteractions.MouseDown,
  MouseInteractions.MouseUp,
  MouseInteractions.TouchStart,
  MouseInteractions.TouchEnd,
];
/** rrweb reports pointer positions in batches, some time after they were visited. */
const BATCH_DELAY_MS = 600;
/** rrweb rewrites the page's `:hover` rules to this class. */
const HOVERED = ":hover";

/** Where the pointer was, in the viewport of the frame that holds the node. */
export interface Spot {
  x: number;
  y: number;
  node: Node;
}

/** The position at which an incremental event leaves the pointer, if it moves it. */
export function positionIn(change: Fields): Fields | undefined {
  if (change.source === IncrementalSource.MouseInteraction) return PRESSES.includes(change.type) ? change : undefined;
  return POINTER_MOVES.includes(change.source) ? fieldsOf(itemsOf(change.positions).at(-1)) : undefined;
}

/** The last position visited by then, of those that the coming events have yet to report. */
export function positionAhead(coming: RecordingEvent[], atMs: number): Fields | undefined {
  for (const event of coming) {
    const { source, positions } = fieldsOf(fieldsOf(event.data).data);
    if (event.atMs > atMs + BATCH_DELAY_MS) break;
    if (!POINTER_MOVES.includes(source)) continue;
    const isVisited = ({ timeOffset }: Fields): boolean => event.atMs + (numberOf(timeOffset) ?? 0) <= atMs;
    return itemsOf(positions).map(fieldsOf).findLast(isVisited);
  }
  return undefined;
}

export function spotOf({ x, y }: Fields, node: Node | null): Spot | undefined {
  return node ? { x: numberOf(x) ?? 0, y: numberOf(y) ?? 0, node } : undefined;
}

/** The pointer stays where it was when the node under it goes, and is then over the root alone. */
export function nodeUnder({ node }: Spot): Node | null {
  const owner = node.ownerDocument ?? (node as Document);
  if (!owner.defaultView) return null;
  return node.isConnected && node !== owner ? node : owner.documentElement;
}

/** A recorded change of `class` takes the mark off the node, or off one around it. */
export function hasLostHover(node: Node): boolean {
  for (let at: Node | null = node; at; at = at.parentElement) {
    if ((at as Element).classList?.contains(HOVERED) === false) return true;
  }
  return false;
}
