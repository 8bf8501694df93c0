// A screenshot's moment is not known exactly. So its boxes are those of every state between two calls around it.

import type { Box } from "@playhead/recording";
import { record } from "@rrweb/record";
import { MAX_RECTS } from "../limits";
import { measureBoxes, type Measurement } from "./boxes";
import { noteClosedRoots } from "./opaque";
import type { PageContext } from "./options";

export interface BoxWatch {
  /** Take the screenshot once this has settled. By then the browser has drawn what was measured. */
  begin(): Promise<void>;
  /** Gives nothing if the page did not keep still enough since `begin`, or is another page. */
  end(): Box[] | undefined;
  /** The page's time that the last watch took. */
  readonly costMs: number;
}

/** Each change costs a measurement. */
const MOST_CHANGES = 30;
const MOST_MEASURING_MS = 100;
const LONGEST_DRAWING_MS = 1000;
const LONGEST_WATCH_MS = 10_000;
const ANY_MUTATION = { subtree: true, childList: true, characterData: true, attributes: true };
/** These may change what is shown, without a mutation. */
const CHANGES = ["input", "load", "toggle", "focusin", "pointerover", "transitionrun", "animationstart"];
/** The browser draws these before the page hears of them. */
const MOVES = ["scroll", "resize"];

export function boxWatch(context: PageContext): BoxWatch {
  noteClosedRoots();
  let watch: Watch | undefined;
  return {
    async begin() {
      watch?.giveUp();
      const begun = (watch = new Watch(context));
      if (!(await isDrawn())) begun.giveUp();
    },
    end: () => watch?.finish(),
    get costMs() {
      return watch?.spentMs ?? 0;
    },
  };
}

/** A tab in the background draws nothing. */
function isDrawn(): Promise<boolean> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => resolve(true)));
    setTimeout(resolve, LONGEST_DRAWING_MS, false);
  });
}

class Watch {
  spentMs = 0;
  private readonly boxes = new Map<string, Box>();
  private readonly roots = new Set<Node>();
  private readonly stopper = new AbortController();
  private readonly observer = new MutationObserver(() => this.onChange());
  private readonly timer = setTimeout(() => this.giveUp(), LONGEST_WATCH_MS);
  private changes = 0;

  constructor(private readonly context: PageContext) {
    for (const target of [window, visualViewport]) this.listen(target, MOVES, () => this.giveUp());
    this.look();
  }

  finish(): Box[] | undefined {
    const known = this.boxes.size;
    this.look();
    // What is new without a change has been on its way, through places that were not measured.
    const isSound = !this.stopper.signal.aborted && this.boxes.size === known;
    this.giveUp();
    const boxes = [...this.boxes.values()];
    return isSound && boxes.reduce((count, { rects }) => count + rects.length, 0) <= MAX_RECTS ? boxes : undefined;
  }

  giveUp(): void {
    this.stopper.abort();
    this.observer.disconnect();
    clearTimeout(this.timer);
  }

  private onChange(): void {
    if (++this.changes > MOST_CHANGES || this.spentMs > MOST_MEASURING_MS) return this.giveUp();
    this.look();
  }

  private look(): void {
    // Before the first snapshot no node has an id, and all text would be filled.
    if (this.context.signal.aborted || !record.mirror.hasNode(document)) this.giveUp();
    if (this.stopper.signal.aborted) return;
    const began = performance.now();
    try {
      this.take(measureBoxes(this.context));
    } catch {
      // A page can replace whatever is called here. The error would be recorded as its own.
      this.giveUp();
    }
    this.spentMs += performance.now() - began;
  }

  private take({ boxes, roots, isMoving }: Measurement): void {
    if (isMoving) return this.giveUp();
    for (const box of boxes) this.boxes.set(`${box.nodeId} ${box.digest} ${box.rects.join()}`, box);
    for (const root of roots.filter((it) => !this.roots.has(it))) {
      this.roots.add(root);
      this.observer.observe(root, ANY_MUTATION);
      this.listen(root, CHANGES, () => this.onChange());
      this.listen(root, MOVES, () => this.giveUp());
    }
  }

  private listen(target: EventTarget | null, names: string[], listener: () => void): void {
    const options = { capture: true, passive: true, signal: this.stopper.signal };
    for (const name of names) target?.addEventListener(name, listener, options);
  }
}
