// With `content-visibility: auto`, an element out of sight has a guessed or an outdated height, which no DOM tells. A
// recorded scroll offset would then show other content. So the replay is given each such element's real height.

import { record } from "@rrweb/record";
import { attributesEvent } from "../nodes";
import type { PageContext } from "./options";

export class LazyHeights {
  private readonly watched = new WeakSet<Element>();
  private readonly observer = new ResizeObserver((entries) => this.report(entries));

  constructor(private readonly context: PageContext) {
    context.listen("contentvisibilityautostatechange" as "change", ({ target }) => {
      if (!this.watched.has(target as Element)) this.watch(target as Element);
    });
    context.signal.addEventListener("abort", () => this.observer.disconnect());
  }

  /** For each element of a snapshot. One from before the start has had its event. */
  examine(element: Element): void {
    if (this.watched.has(element) || getComputedStyle(element).contentVisibility === "auto") this.watch(element);
  }

  /** The replay has the element or its `style` anew, and so without the height. */
  renew(element: Element): void {
    if (this.watched.has(element)) this.watch(element);
  }

  /** An observer reports an element that it is given at once. */
  private watch(element: Element): void {
    this.watched.add(element);
    this.observer.unobserve(element);
    this.observer.observe(element);
  }

  private report(entries: ResizeObserverEntry[]): void {
    const changes = entries.flatMap(({ target }) => {
      const [id, { height }] = [record.mirror.getId(target), getComputedStyle(target)];
      return id > 0 && height.endsWith("px") ? { id, attributes: { style: { height: [height, "important"] } } } : [];
    });
    if (changes.length > 0) this.context.send("replay", attributesEvent(changes));
  }
}
