import { Replayer } from "@rrweb/replay";
import { EventType, IncrementalSource, NodeType, ReplayerEvents } from "@rrweb/types";
import { type Fields, fieldsOf, isObject, numberOf } from "../model/json";
import { type Size, sizeOf } from "../model/outline";
import { Animations } from "./animations";
import type { PageAssets } from "./assets";
import { BLOCKED_ATTRIBUTE } from "./assets/elements";
import type { AssetKind } from "./blocked";
import { POINTER_MOVES, type Spot, hasLostHover, nodeUnder, positionIn, spotOf } from "./pointer";
import { safeChange, safeNode } from "./sanitize";
import { Scrolls } from "./scrolls";
import { SelectedText } from "./selection";
import { PAGE_RULES } from "./shell";

/**
 * The private parts of rrweb 2.1.6 that play one event. Its public `play` walks the whole recording at each seek,
 * leaves out the events at the time itself, and throws from a timer of its own.
 */
interface Internals {
  getCastFn(event: object, isSync: boolean): () => void;
  emitter: { emit(name: string): void };
  cache: unknown;
}

const KIND_OF_DIRECTIVE = new Map<string, AssetKind>([
  ["img-src", "image"],
  ["font-src", "font"],
  ["style-src-elem", "stylesheet"],
]);

export interface Showing {
  /** It goes on from the frame before, and is no seek. */
  isLive: boolean;
  isPlaying: boolean;
  /** A position that the pointer has reached, in a batch that is yet to come. */
  pointerAhead: Fields | undefined;
}

/** A recorded dialog or selection takes the focus, even in an inert frame. */
function keepingFocus(change: () => void): void {
  const focused = document.activeElement;
  try {
    change();
  } finally {
    if (focused !== document.activeElement && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }
}

/** One snapshot in a frame of its own, and the changes to it. Methods throw on a broken event. */
export class ReplayedPage {
  private readonly replayer: Replayer;
  private readonly internals: Internals;
  private readonly scrolls = new Scrolls();
  private readonly animations = new Animations();
  private readonly selected = new SelectedText((id) => this.nodeOf(id));
  /** Where the events have left the pointer, and where it is drawn. */
  private pointer: Spot | undefined;
  private drawn: Spot | undefined;
  /** An event was applied since the last flush. */
  private hasChanged = true;
  /** rrweb logs some errors in place of throwing them. */
  private complaint: string | undefined;

  constructor(
    root: HTMLElement,
    public size: Size,
    readonly assets: PageAssets,
    private readonly onBlocked: () => void,
    previous?: ReplayedPage,
  ) {
    const warn = (_prefix: unknown, message: unknown): void => {
      this.complaint ??= typeof message === "string" ? message.trim() : "the replay engine refused it";
    };
    this.replayer = new Replayer([{ type: EventType.Load, data: {}, timestamp: 0 }], {
      root,
      liveMode: true,
      useVirtualDom: false,
      mouseTail: false,
      triggerFocus: false,
      pauseAnimation: false,
      insertStyleRules: PAGE_RULES,
      logger: { log: () => undefined, warn },
      plugins: [{ onBuild: (node) => this.noteBuilt(node as Node) }],
    });
    this.internals = this.replayer as unknown as Internals;
    // The cache holds parsed stylesheets.
    if (previous) this.internals.cache = previous.internals.cache;
    this.replayer.iframe.title = "Recorded page";
    this.resize(size);
  }

  get document(): Document | null {
    return this.replayer.iframe.contentDocument;
  }

  build(snapshot: unknown): void {
    const { node, initialOffset } = fieldsOf(fieldsOf(snapshot).data);
    if (fieldsOf(node).type !== NodeType.Document) throw new Error("it holds no document");
    this.cast(EventType.FullSnapshot, { node: safeNode(node, this.assets), initialOffset: {} }, true);
    const { left, top } = fieldsOf(initialOffset);
    this.noteScroll(this.document, left, top, false);
  }

  /** Scrolls and clicks are animated only if `isLive`. */
  apply(event: unknown, isLive: boolean): void {
    const { type, data } = fieldsOf(event);
    if (typeof type !== "number") throw new Error("it is not an rrweb event");
    this.hasChanged = true;
    if (type === EventType.Meta) this.resize(sizeOf(data));
    if (type !== EventType.IncrementalSnapshot) return;
    if (!isObject(data)) throw new Error("it has no data");
    if (data.source === IncrementalSource.ViewportResize) return this.resize(sizeOf(data));
    if (data.source === IncrementalSource.Scroll) return this.noteScroll(this.nodeOf(data.id), data.x, data.y, isLive);
    if (data.source === IncrementalSource.Selection) return this.selected.note(data);
    const isMove = POINTER_MOVES.includes(data.source);
    if (isMove && !Array.isArray(data.positions)) throw new Error("its positions are not a list");
    const position = positionIn(data);
    this.pointer = (position && spotOf(position, this.nodeOf(position.id))) ?? this.pointer;
    if (isMove) return;
    const change = safeChange(data, (id) => this.nodeOf(id), this.assets);
    if (change) this.cast(type, change, !isLive);
  }

  /** Ends a run of events, with all that depends on the layout. The result is the same however long the run was. */
  flush({ isLive, isPlaying, pointerAhead }: Showing): void {
    const hasChanged = this.hasChanged || !isLive;
    this.hasChanged = false;
    this.assets.sprites.place((id) => this.nodeOf(id));
    this.assets.canvases.draw((id) => this.nodeOf(id));
    const spot = (pointerAhead && spotOf(pointerAhead, this.nodeOf(pointerAhead.id))) ?? this.pointer;
    // Before the scrolls, since what is hovered may have another size. After them, since a frame may have moved.
    if (spot && (hasChanged || pointerAhead)) this.point(spot, isLive);
    if (!isLive) this.animations.settle(isPlaying);
    if (hasChanged) this.scrolls.restore(!isLive);
    if (spot && !isLive && spot.node.ownerDocument !== this.document) this.point(spot, false);
    keepingFocus(() => this.selected.show());
  }

  remove(): void {
    this.scrolls.stop();
    this.replayer.wrapper.remove();
  }

  private cast(type: EventType, data: Fields, isSync: boolean): void {
    this.complaint = undefined;
    keepingFocus(this.internals.getCastFn({ type, data, timestamp: 0 }, isSync));
    if (this.complaint) throw new Error(this.complaint);
  }

  private point(spot: Spot, isLive: boolean): void {
    const { x, y } = spot;
    const node = nodeUnder(spot);
    const isInPlace = this.drawn?.node === node && this.drawn.x === x && this.drawn.y === y;
    if (!node || (isLive && isInPlace && !hasLostHover(node))) return;
    this.drawn = { x, y, node };
    const positions = [{ x, y, id: this.replayer.getMirror().getId(node) }];
    this.cast(EventType.IncrementalSnapshot, { source: IncrementalSource.MouseMove, positions }, true);
    this.internals.emitter.emit(ReplayerEvents.Flush);
  }

  private noteScroll(node: Node | null, left: unknown, top: unknown, glides: boolean): void {
    if (node) this.scrolls.note(node, numberOf(left) ?? 0, numberOf(top) ?? 0, glides);
  }

  private noteBuilt(node: Node): void {
    if (node.nodeType === Node.DOCUMENT_NODE) this.noteDocument(node as Document);
    this.animations.note(node);
    // rrweb restores these only in a snapshot, not in a frame or in what is added later.
    const recorded = fieldsOf(this.replayer.getMirror().getMeta(node));
    const { rr_scrollLeft: left, rr_scrollTop: top } = fieldsOf(recorded.attributes);
    if (left || top) this.noteScroll(node, left, top, false);
  }

  private resize(size: Size | undefined): void {
    this.size = size ?? this.size;
    this.cast(EventType.Meta, { ...this.size }, true);
  }

  private nodeOf(id: unknown): Node | null {
    return this.replayer.getMirror().getNode(id as number);
  }

  private noteDocument(document: Document): void {
    const frame = document.defaultView?.frameElement;
    frame?.removeAttribute(BLOCKED_ATTRIBUTE);
    this.assets.blocked.supply(this.replayer.getMirror().getId(frame));
    // Addresses in CSS are left to the policy, which reports each font, and each image that the page has a use for.
    document.addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      const kind = KIND_OF_DIRECTIVE.get(effectiveDirective);
      if (!kind || (kind === "font" && this.assets.library.isUnusedFont(blockedURI))) return;
      this.assets.blocked.add(kind, blockedURI);
      this.onBlocked();
    });
  }
}
