import { FULL_SNAPSHOT, INCREMENTAL, MUTATION } from "@playhead/capture/parts";

export interface SerializedNode {
  id: number;
  tagName?: string;
  textContent?: string;
  attributes?: Record<string, unknown>;
  childNodes?: SerializedNode[];
}

export interface Mutation {
  source: number;
  isAttachIframe?: boolean;
  removes: unknown[];
  adds: { parentId: number; node: SerializedNode }[];
  texts: { id: number; value: string | null }[];
  attributes: SerializedNode[];
}

export interface RrwebEvent {
  type: number;
  data: unknown;
  timestamp: number;
}

/** The server refuses an event with more than 100,000 JSON values. */
const MOST_CHANGES = 2000;
/** In the order in which a player applies them. */
const LISTS = ["removes", "adds", "texts", "attributes"] as const;

export function mutationOf({ type, data }: RrwebEvent): Mutation | undefined {
  return type === INCREMENTAL && (data as Mutation).source === MUTATION ? (data as Mutation) : undefined;
}

/** Of a snapshot, or of an event that brings a frame's document: what holds the document's tree. */
export function holderOfTree(event: RrwebEvent): { node: SerializedNode } | undefined {
  if (event.type === FULL_SNAPSHOT) return event.data as { node: SerializedNode };
  const mutation = mutationOf(event);
  return mutation?.isAttachIframe ? mutation.adds[0] : undefined;
}

/** A large mutation becomes several that have the same effect. */
export function inParts(event: RrwebEvent): RrwebEvent[] {
  const mutation = mutationOf(event);
  if (!mutation || LISTS.every((list) => mutation[list].length <= MOST_CHANGES)) return [event];
  const parts = [];
  for (const list of LISTS) {
    for (let start = 0; start < mutation[list].length; start += MOST_CHANGES) {
      const empty = { source: MUTATION, removes: [], adds: [], texts: [], attributes: [] };
      parts.push({ ...event, data: { ...empty, [list]: mutation[list].slice(start, start + MOST_CHANGES) } });
    }
  }
  return parts;
}
