import { Replayer } from "@rrweb/replay";
import { EventType, IncrementalSource, NodeType, ReplayerEvents } from "@rrweb/types";
import { type Fields, asText, fieldsOf, isObject } from "../model/json";
import { type Size, sizeOf } from "../model/outline";
import { type AssetKind, BlockedAssets } from "./blocked";
import { safeChange, safeNode } from "./sanitize";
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
export const POINTER_MOVES: unknown[] = [
  IncrementalSource.MouseMove,
  IncrementalSource.TouchMove,
  IncrementalSource.Drag,
];

/** One snapshot in a frame of its own, and the changes to it. Methods throw on a broken event. */
export class ReplayedPage {
  readonly blocked = new BlockedAssets();
  private readonly replayer: Replayer;
  private readonly internals: Internals;
  /** By node. Each scroll forces a layout, so a seek makes only the last. */
  private readonly scrolls = new Map<unknown, Fields>();
  /** rrweb logs some errors in place of throwing them. */
  private complaint: string | undefined;

  constructor(
    root: HTMLElement,
    public size: Size,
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
      plugins: [{ onBuild: (node) => node.nodeName === "#document" && this.watch(node as Document) }],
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
    const data = { node: safeNode(node, this.blocked), initialOffset: fieldsOf(initialOffset) };
    this.cast(EventType.FullSnapshot, data, true);
  }

  /** Scrolls and clicks are animated only if `isLive`. */
  apply(event: unknown, isLive: boolean): void {
    const { type, data } = fieldsOf(event);
    if (typeof type !== "number") throw new Error("it is not an rrweb event");
    if (type === EventType.Meta) this.resize(sizeOf(data));
    if (type !== EventType.IncrementalSnapshot) return;
    if (!isObject(data)) throw new Error("it has no data");
    if (data.source === IncrementalSource.ViewportResize) return this.resize(sizeOf(data));
    if (data.source === IncrementalSource.Scroll && !isLive) return void this.scrolls.set(data.id, data);
    const change = safeChange(data, (id) => this.tagOf(id), this.blocked);
    if (change) this.cast(type, change, !isLive || POINTER_MOVES.includes(data.source));
  }

  /** Ends a run of events. */
  flush(): void {
    const scrolls = [...this.scrolls.values()];
    this.scrolls.clear();
    for (const scroll of scrolls) this.cast(EventType.IncrementalSnapshot, scroll, true);
    this.internals.emitter.emit(ReplayerEvents.Flush);
  }

  /** A still page has no half-done fade. An endless animation, such as a spinner's, stops and goes with the clock. */
  animate(isPlaying: boolean): void {
    for (const animation of this.document?.getAnimations() ?? []) {
      if (animation.effect?.getComputedTiming().endTime === Infinity) animation[isPlaying ? "play" : "pause"]();
      else if (!isPlaying && animation.timeline === this.document?.timeline) animation.finish();
    }
  }

  remove(): void {
    this.replayer.wrapper.remove();
  }

  private cast(type: EventType, data: Fields, isSync: boolean): void {
    this.complaint = undefined;
    const focused = document.activeElement;
    try {
      this.internals.getCastFn({ type, data, timestamp: 0 }, isSync)();
    } finally {
      // A recorded dialog takes the focus as it opens, even in an inert frame.
      if (focused !== document.activeElement && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    }
    if (this.complaint) throw new Error(this.complaint);
  }

  private resize(size: Size | undefined): void {
    this.size = size ?? this.size;
    this.cast(EventType.Meta, { ...this.size }, true);
  }

  private tagOf(id: unknown): string {
    return asText(this.replayer.getMirror().getNode(id as number)?.nodeName).toLowerCase();
  }

  /** Addresses in CSS are left to the policy, which reports those that the page has a use for. */
  private watch(document: Document): void {
    document.addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      const kind = KIND_OF_DIRECTIVE.get(effectiveDirective);
      if (!kind) return;
      this.blocked.add(kind, blockedURI);
      this.onBlocked();
    });
  }
}
