// Events as rrweb and the extension write them.

import { ASSET_TAG, type AssetPayload, type EventType, type RecordingEvent } from "@playhead/recording";

export type Event = Omit<RecordingEvent, "seq">;

export interface Node {
  id: number;
  [field: string]: unknown;
}

let nextId = 1;

export function event(type: EventType, atMs: number, data: unknown): Event {
  return { type, atMs, data };
}

export function clicked(atMs: number, label: string): Event {
  return event("activity", atMs, { action: "click", tag: "BUTTON", label, x: 40, y: 80 });
}

export function text(textContent: string): Node {
  return { type: 3, id: nextId++, textContent };
}

export function element(tagName: string, attributes: object = {}, ...children: (Node | string)[]): Node {
  const childNodes = children.map((child) => (typeof child === "string" ? text(child) : child));
  return { type: 2, id: nextId++, tagName, attributes, childNodes };
}

export function svg(tagName: string, attributes: object, ...children: Node[]): Node {
  return { ...element(tagName, attributes, ...children), isSVG: true };
}

export function documentOf(body: Node, head: Node = element("head")): Node {
  const doctype = { type: 1, id: nextId++, name: "html", publicId: "", systemId: "" };
  return { type: 0, id: nextId++, childNodes: [doctype, element("html", {}, head, body)] };
}

export function rrweb(atMs: number, type: number, data: unknown): Event {
  return event("replay", atMs, { type, data, timestamp: Date.UTC(2026, 2, 2, 9) + atMs });
}

export function asset(atMs: number, payload: AssetPayload): Event {
  return rrweb(atMs, 5, { tag: ASSET_TAG, payload });
}

export function snapshot(atMs: number, node: Node, href: string = "https://shop.example/checkout"): Event[] {
  return [
    rrweb(atMs, 4, { href, width: 800, height: 600 }),
    rrweb(atMs, 2, { node, initialOffset: { left: 0, top: 0 } }),
  ];
}

export function mutation(atMs: number, changes: object): Event {
  return rrweb(atMs, 3, { source: 0, texts: [], attributes: [], removes: [], adds: [], ...changes });
}

/** A mutation lists each node by itself, after its parent. */
export function added(parent: Node, nodes: Node[]): object[] {
  return nodes.flatMap((node) => [
    { parentId: parent.id, nextId: null, node: { ...node, childNodes: node.childNodes && [] } },
    ...added(node, (node.childNodes ?? []) as Node[]),
  ]);
}

/** The nodes of a frame name their document. */
export function within(root: Node, node: Node): Node {
  const childNodes = (node.childNodes as Node[] | undefined)?.map((child) => within(root, child));
  return { ...node, childNodes, rootId: node === root ? undefined : root.id };
}

/** A same-origin frame's document comes whole, in a mutation of its own. */
export function attached(atMs: number, frame: Node, root: Node): Event {
  return mutation(atMs, {
    adds: [{ parentId: frame.id, nextId: null, node: within(root, root) }],
    isAttachIframe: true,
  });
}
