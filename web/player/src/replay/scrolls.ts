// The browser shortens a scroll to the content that is there, and ignores one of a hidden element. Where an element
// stood would then depend on the way to the playhead. So each recorded offset is kept, and set until it holds.

interface Offset {
  left: number;
  top: number;
  /** Until then, by `performance.now`, it is on its way there. */
  glideEndMs: number;
}

/** Longer than a smooth scroll between two recorded offsets takes. */
const GLIDE_MS = 500;
/** Images and fonts change the page for some frames after an event. */
const SETTLING_MS = 1000;

/** Keeps the elements of a replayed page, in all its frames, at their recorded offsets. */
export class Scrolls {
  private readonly offsets = new Map<Element, Offset>();
  private settledMs = 0;
  private frameRequest = 0;

  /** Lays nothing out unless it glides, so that a seek pays for one layout and not for one at each scroll. */
  note(node: Node, left: number, top: number, glides: boolean): void {
    const element = node.nodeType === Node.DOCUMENT_NODE ? (node as Document).scrollingElement : node;
    if (element?.nodeType !== Node.ELEMENT_NODE) return;
    this.offsets.set(element as Element, { left, top, glideEndMs: glides ? performance.now() + GLIDE_MS : 0 });
    if (glides) (element as Element).scrollTo({ left, top, behavior: "smooth" });
  }

  /** Sets them now, and again while the layout settles. */
  restore(endsGlides: boolean): void {
    this.settledMs = performance.now() + SETTLING_MS;
    this.stop();
    this.settle(endsGlides);
  }

  stop(): void {
    cancelAnimationFrame(this.frameRequest);
  }

  private settle(endsGlides: boolean): void {
    const nowMs = performance.now();
    for (const [element, offset] of this.offsets) {
      const { left, top, glideEndMs } = offset;
      if (!element.isConnected || !element.ownerDocument.defaultView) this.offsets.delete(element);
      else if (endsGlides || nowMs >= glideEndMs) {
        offset.glideEndMs = 0;
        element.scrollTo({ left, top, behavior: "instant" });
      }
    }
    if (nowMs < this.settledMs && this.offsets.size)
      this.frameRequest = requestAnimationFrame(() => this.settle(false));
  }
}
