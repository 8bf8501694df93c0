// Lets a snapshot be read over several tasks, while the page goes on changing.
//
// rrweb already observes the page then. It reports a change to a node that has been read, and ignores any other, since
// that node has no id. The walk reads such a node as it is by then, and adds it to the snapshot. So the finished snapshot
// and the changes since its start together give the page.

import type { SerializedNode } from "./mutations";

/** rrweb's register of the nodes that have been read. */
export interface Mirror {
  idNodeMap: Map<number, Node>;
  nodeMetaMap: WeakMap<Node, number>;
  getId(node: Node): number;
  has(id: number): boolean;
  hasNode(node: Node): boolean;
  removeNodeFromMap(node: Node): void;
}

interface Step {
  /** An element, a document or a shadow root. */
  parent: Node;
  serialized: SerializedNode;
  mirror: Mirror;
  /** Gives nothing for a node that a replay leaves out. */
  read(child: Node): SerializedNode | null;
  /** The child to look at next. It is unknown once the page has run. */
  next?: Node | null;
}

const steps: Step[] = [];
let restoreMirror: (() => void) | undefined;

/** The build has rrweb call this where it would descend. */
export function readChildrenLater(parent: Node, serialized: SerializedNode, mirror: Mirror, read: Step["read"]): void {
  if (parent.hasChildNodes()) steps.push({ parent, serialized, mirror, read });
}

/** Reads nodes until the deadline, and gives whether the snapshot is complete. */
export function walk(deadline: number, onNode: (node: SerializedNode) => void): boolean {
  for (let step; (step = steps.at(-1));) {
    const { parent, serialized, mirror } = step;
    // A style's texts must agree with the rules that were read with it.
    if (parent.nodeName !== "STYLE" && performance.now() > deadline) return pause(mirror);
    let child = step.next === undefined ? firstChildOf(step) : step.next;
    while (child && mirror.nodeMetaMap.has(child)) child = child.nextSibling;
    if (!child) {
      steps.pop();
      continue;
    }
    step.next = child.nextSibling;
    const node = step.read(child);
    if (!node) continue;
    serialized.childNodes?.push(node);
    onNode(node);
  }
  endWalk();
  return true;
}

export function endWalk(): void {
  steps.length = 0;
  restoreMirror?.();
  restoreMirror = undefined;
}

/** None if the parent has left the page since it was read. If it came back, rrweb has reported it whole. */
function firstChildOf({ parent, serialized, mirror }: Step): Node | null {
  return mirror.getId(parent.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? (parent as ShadowRoot).host : parent) ===
    serialized.id
    ? parent.firstChild
    : null;
}

/** A node that is moved into the unread part must count as unread, but rrweb would keep its id for its return. */
function pause(mirror: Mirror): false {
  for (const step of steps) step.next = undefined;
  if (restoreMirror) return false;
  const { removeNodeFromMap, hasNode } = mirror;
  // rrweb's method calls this one for each child.
  mirror.removeNodeFromMap = (node) => {
    removeNodeFromMap.call(mirror, node);
    (node as Element).shadowRoot?.childNodes.forEach(mirror.removeNodeFromMap);
    if (mirror.getId(node) > 0) mirror.nodeMetaMap.delete(node);
  };
  // A moved tree is then added as a new one is, which needs its comments and scripts to count as new too.
  mirror.hasNode = (node) => mirror.getId(node) > 0;
  restoreMirror = () => Object.assign(mirror, { removeNodeFromMap, hasNode });
  return false;
}
