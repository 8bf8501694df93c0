/** Holds the animations of a replayed page. A document lists only its own, not those of its frames and shadow roots. */
export class Animations {
  private readonly roots = new Set<Document | ShadowRoot>();

  /** Takes each node that is built. */
  note(node: Node): void {
    if (node.nodeType === Node.DOCUMENT_NODE) this.roots.add(node as Document);
    const shadow = (node as Element).shadowRoot ?? node.parentNode;
    if (shadow?.nodeType === Node.DOCUMENT_FRAGMENT_NODE) this.roots.add(shadow as ShadowRoot);
  }

  /** A seek leaves no half-done fade. An endless animation, such as a spinner's, stops and goes with the clock. */
  settle(isPlaying: boolean): void {
    for (const root of this.roots) {
      const owner = root.ownerDocument ?? (root as Document);
      if (!root.isConnected || !owner.defaultView) {
        this.roots.delete(root);
        continue;
      }
      for (const animation of root.getAnimations()) {
        if (animation.effect?.getComputedTiming().endTime === Infinity) animation[isPlaying ? "play" : "pause"]();
        else if (animation.timeline === owner.timeline) animation.finish();
      }
    }
  }
}
