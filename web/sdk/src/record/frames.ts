import { isWithin, type PageContext } from "@playhead/capture/parts";
import { guarded, listen } from "../guard";
import type { Coverage } from "../send/coverage";
import { Timer } from "../slices";
import type { Mirror } from "./walk";

/** A frame's document is one event, and the server refuses one with more than 100,000 JSON values. */
const MOST_ELEMENTS = 4000;

/** Has rrweb read and observe a document as the frame's. Gives what ends the observing. */
type Attach = (content: Document) => () => void;

let onFrame: ((frame: HTMLIFrameElement, mirror: Mirror, attach: Attach) => void) | undefined;

/** The build has rrweb call this whenever it has read an `iframe` element. */
export const noteFrame = guarded((frame: HTMLIFrameElement, mirror: Mirror, attach: Attach) =>
  onFrame?.(frame, mirror, attach),
);

/**
 * Records the documents of same-origin frames. Selectors stop at a frame's border, so a frame in a region that is masked
 * in any way stays empty.
 */
export class Frames {
  private readonly listeners: ((signal: AbortSignal, view: Window) => void)[] = [];
  private readonly recorded = new Map<HTMLIFrameElement, { content: Document; stopper: AbortController }>();
  private readonly hidden: string;

  constructor(
    private readonly context: PageContext,
    private readonly coverage: Coverage,
  ) {
    this.hidden = [".rr-block,.rr-mask", context.masked].filter(Boolean).join();
  }

  /** As the context's, and also in each recorded frame. */
  readonly listen: PageContext["listen"] = (name, listener) => {
    this.context.listen(name, listener);
    this.listeners.push((signal, view) => listen(name, listener, signal, view));
  };

  /** For one run of rrweb, which ends with the signal. */
  start(signal: AbortSignal): void {
    const readers = new WeakMap<HTMLIFrameElement, () => void>();
    onFrame = (frame, mirror, attach) => {
      if (!readers.has(frame)) readers.set(frame, this.watch(frame, mirror, attach, signal));
      readers.get(frame)?.();
    };
    signal.addEventListener("abort", () => this.recorded.forEach((_, frame) => this.release(frame)));
  }

  /** Whether a region has come to match around a frame that is being recorded. */
  get isAnyHidden(): boolean {
    return [...this.recorded.keys()].some((frame) => isWithin(frame, this.hidden));
  }

  /** Lets go of the documents that have left their frames. */
  sweep(): void {
    for (const [frame, { content }] of this.recorded) if (frame.contentDocument !== content) this.release(frame);
  }

  /** Gives what reads the frame, in a task of its own: rrweb has then reported the element. */
  private watch(frame: HTMLIFrameElement, mirror: Mirror, attach: Attach, signal: AbortSignal): () => void {
    const timer = new Timer();
    let isShown = false;
    const read = (): void => {
      if (signal.aborted || !mirror.has(mirror.getId(frame))) return;
      this.release(frame);
      const content = this.contentOf(frame);
      if (content) this.record(frame, content, mirror, attach);
      // The replay would go on showing the frame's last document.
      else if (isShown) attach(new Document());
      isShown = Boolean(content);
    };
    const readSoon = (): void => timer.set(read);
    listen("load", readSoon, signal, frame);
    return readSoon;
  }

  private contentOf(frame: HTMLIFrameElement): Document | undefined {
    const content = frame.contentDocument;
    if (!content || isWithin(frame, this.hidden)) return undefined;
    if (content.getElementsByTagName("*").length <= MOST_ELEMENTS) return content;
    return void this.coverage.lose("replay-frame");
  }

  private record(frame: HTMLIFrameElement, content: Document, mirror: Mirror, attach: Attach): void {
    const stopper = new AbortController();
    const { signal } = stopper;
    // The page may have moved nodes here that were read elsewhere, and the walk would pass them over.
    forget(content, mirror);
    for (const add of this.listeners) add(signal, content.defaultView as Window);
    this.recorded.set(frame, { content, stopper });
    signal.addEventListener("abort", guarded(attach(content)));
    signal.addEventListener(
      "abort",
      guarded(() => forget(content, mirror)),
    );
  }

  private release(frame: HTMLIFrameElement): void {
    this.recorded.get(frame)?.stopper.abort();
    this.recorded.delete(frame);
  }
}

function forget(node: Node, mirror: Mirror): void {
  mirror.idNodeMap.delete(mirror.getId(node));
  mirror.nodeMetaMap.delete(node);
  for (const parent of [node, (node as Element).shadowRoot])
    parent?.childNodes.forEach((child) => forget(child, mirror));
}
