// rrweb records within every same-origin frame, even a blocked one. This lets through only what may be recorded.

import { type Fields, isFields } from "../json";
import { listOf, visitNodes } from "../nodes";
import { FULL_SNAPSHOT, INCREMENTAL, INPUT, MUTATION } from "../rrweb";
import type { PageContext } from "./options";
import { blockedBy, nodeOf } from "./replay";

const LISTS_OF_NODES = ["adds", "removes", "texts", "attributes", "positions", "ranges"];
/** `srcdoc` is the frame's markup before any masking, and the address may be of an origin that is not approved. */
const UNRECORDED = ["srcdoc", "rr_src"];

const documentOf = (node: Node): Document => node.ownerDocument ?? (node as Document);

/** Whether it, or anything around it, matches: also beyond a shadow root or a frame. */
export function isWithin(element: Element, selector: string): boolean {
  const root = element.getRootNode();
  const holder =
    root === element.ownerDocument ? element.ownerDocument.defaultView?.frameElement : (root as ShadowRoot).host;
  return element.closest(selector) !== null || (holder?.nodeType !== undefined && isWithin(holder, selector));
}

/** The nodes of one event are all of one document. */
function documentChangedBy(change: Fields): Document {
  const named = [change, ...LISTS_OF_NODES.flatMap((name) => listOf(change[name]).slice(0, 1))];
  const nodes = named.flatMap((it) => nodeOf(Number(it.parentId ?? it.id ?? it.start)) ?? []);
  return nodes.map(documentOf).find((it) => it !== document) ?? document;
}

export class Frames {
  /** The documents that the replay has had since its last snapshot. */
  private attached = new WeakSet<Document>();
  private readonly listeners: [name: string, listener: (event: never) => void][] = [];
  private readonly removed = new Set<unknown>();
  private readonly blocked: string;

  constructor(private readonly context: PageContext) {
    this.blocked = blockedBy(context);
  }

  /** As the context's, and also in each recorded frame. */
  readonly listen: PageContext["listen"] = (name, listener) => {
    this.context.listen(name, listener);
    this.listeners.push([name, listener]);
  };

  /** Changes the event in place. Gives false if it is of a frame that is not recorded. */
  strip(event: { type: number; data: unknown }): boolean {
    if (event.type === FULL_SNAPSHOT) {
      this.attached = new WeakSet();
      this.removed.clear();
    }
    visitNodes(event, ({ attributes }) => {
      if (isFields(attributes))
        UNRECORDED.forEach((name) => name in attributes && Reflect.deleteProperty(attributes, name));
    });
    const change = event.data;
    if (event.type !== INCREMENTAL || !isFields(change)) return true;
    // The replay has no such field, so nothing tells whether it is of a recorded frame.
    if (change.source === INPUT && !nodeOf(Number(change.id))) return false;
    if (change.isAttachIframe) return this.attach(nodeOf(Number(listOf(change.adds)[0]?.parentId)));
    const changed = documentChangedBy(change);
    if (changed === document) return true;
    if (change.source === MUTATION) this.dropSecondRemoves(change);
    return this.attached.has(changed) && this.isRecorded(changed.defaultView?.frameElement);
  }

  private isRecorded(frame: Element | null | undefined): boolean {
    if (!frame || isWithin(frame, this.blocked)) return false;
    return frame.ownerDocument === document || this.attached.has(frame.ownerDocument);
  }

  private attach(frame: Node | null): boolean {
    const inner = (frame as HTMLIFrameElement | null)?.contentDocument;
    if (!inner || !this.isRecorded(frame as Element)) return false;
    this.attached.add(inner);
    const options = { capture: true, passive: true, signal: this.context.signal };
    for (const [name, listener] of this.listeners)
      inner.defaultView?.addEventListener(name, listener as EventListener, options);
    return true;
  }

  /** rrweb observes a frame once more at each snapshot, and then reports each change again. Only this would not play. */
  private dropSecondRemoves(change: Fields): void {
    const removes = listOf(change.removes).filter(({ id }) => !this.removed.has(id));
    change.removes = removes;
    for (const { id } of removes) this.removed.add(id);
    for (const { node } of listOf(change.adds)) this.removed.delete((node as Fields).id);
    // The repeats come in the same task.
    if (removes.length > 0) queueMicrotask(() => this.removed.clear());
  }
}
