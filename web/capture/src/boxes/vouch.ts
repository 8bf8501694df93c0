// What a host does with the boxes that a page gave it.

import type { Box, BoxRect } from "@playhead/recording";
import { type Fields, isFields } from "../json";
import { MAX_RECTS } from "../limits";
import { listOf, visitNodes } from "../nodes";
import { INCREMENTAL, INPUT, MUTATION } from "../rrweb";
import type { CapturedEvent } from "../session/state";
import { digestOf } from "./digest";

const SHOWN_ATTRIBUTES = ["value", "placeholder", "alt", "src"];

const isWord = (value: unknown): value is number => typeof value === "number" && value >>> 0 === value;
const isRect = (rect: unknown): rect is BoxRect =>
  Array.isArray(rect) && rect.length === 4 && rect.every((it) => typeof it === "number" && it >= 0 && it <= 1);

/** Gives nothing for an answer that the server would refuse. */
export function checkedBoxes(answer: unknown): Box[] | undefined {
  if (!Array.isArray(answer)) return undefined;
  const boxes: Box[] = [];
  let count = 0;
  for (const box of answer) {
    if (!isFields(box)) return undefined;
    const { nodeId, digest, rects } = box;
    if (!Array.isArray(rects) || !rects.every(isRect)) return undefined;
    count += Math.max(rects.length, 1);
    boxes.push(isWord(nodeId) && isWord(digest) ? { nodeId, digest, rects } : { rects });
  }
  return count <= MAX_RECTS ? boxes : undefined;
}

/**
 * Gives a function that takes from boxes each digest whose text these events lack. The page does not know what the
 * session masks, and the digest of a short secret would give it away.
 */
export function vouchedBy(events: CapturedEvent[]): (boxes: Box[]) => Box[] {
  const known = new Set<string>();
  const note = (id: unknown, text: unknown): void => {
    if (typeof text === "string") known.add(`${id} ${digestOf(text)}`);
  };
  const noteNode = ({ id, textContent, attributes }: Fields): void => {
    note(id, textContent);
    if (isFields(attributes)) for (const name of SHOWN_ATTRIBUTES) note(id, attributes[name]);
  };
  for (const event of events) {
    if (event.type !== "replay" || !isFields(event.data)) continue;
    const { type, data } = event.data;
    if (!isFields(data)) continue;
    visitNodes(event.data, noteNode);
    if (type === INCREMENTAL && data.source === INPUT) note(data.id, data.text);
    if (type !== INCREMENTAL || data.source !== MUTATION) continue;
    for (const { id, value } of listOf(data.texts)) note(id, value);
  }
  return (boxes) => boxes.map((box) => (known.has(`${box.nodeId} ${box.digest}`) ? box : { rects: box.rects }));
}
