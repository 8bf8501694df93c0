import { record } from "@rrweb/record";
import { isWithin } from "./frames";
import type { PageContext } from "./options";
import { blockedBy } from "./replay";

const SHORTEST_WAIT_MS = 500;
/** Pictures take at most this share of the page's time. */
const SHARE_OF_TIME = 0.05;
const LONGEST_SIDE = 1600;
const QUALITY = 0.9;

function isInSight(canvas: HTMLCanvasElement): boolean {
  const { top, right, bottom, left, width, height } = canvas.getBoundingClientRect();
  const view = canvas.ownerDocument.defaultView;
  return (
    width * height > 0 && right > 0 && bottom > 0 && left < (view?.innerWidth ?? 0) && top < (view?.innerHeight ?? 0)
  );
}

/** Absent if the browser keeps the pixels from the page, as after an image from another origin. */
function pictureOf(canvas: HTMLCanvasElement): string | undefined {
  const copy = document.createElement("canvas");
  const scale = Math.min(1, LONGEST_SIDE / Math.max(canvas.width, canvas.height));
  [copy.width, copy.height] = [Math.ceil(canvas.width * scale), Math.ceil(canvas.height * scale)];
  try {
    copy.getContext("2d")?.drawImage(canvas, 0, 0, copy.width, copy.height);
    return copy.toDataURL("image/webp", QUALITY);
  } catch {
    return undefined;
  }
}

/** Sends a picture of each canvas in sight whenever it has changed, a few times a second at most. */
export class CanvasPictures {
  private readonly lastPictures = new Map<HTMLCanvasElement, string | undefined>();
  private readonly blocked: string;

  constructor(private readonly context: PageContext) {
    this.blocked = blockedBy(context);
    this.lookAfter(SHORTEST_WAIT_MS);
  }

  /** The replay has it anew, and so without a picture. */
  add(canvas: HTMLCanvasElement): void {
    this.lastPictures.set(canvas, undefined);
  }

  private lookAfter(waitMs: number): void {
    // WebGL's pixels can be read only in the frame in which they were drawn.
    setTimeout(() => requestAnimationFrame(() => this.look()), waitMs);
  }

  private look(): void {
    if (this.context.signal.aborted) return;
    const began = performance.now();
    for (const [canvas, last] of this.lastPictures) {
      if (!canvas.isConnected || !canvas.ownerDocument.defaultView) this.lastPictures.delete(canvas);
      else if (isInSight(canvas) && !isWithin(canvas, this.blocked)) {
        const picture = pictureOf(canvas);
        this.lastPictures.set(canvas, picture);
        if (picture !== last) this.context.send("canvas", { id: record.mirror.getId(canvas), picture: picture ?? "" });
      }
    }
    this.lookAfter(Math.max(SHORTEST_WAIT_MS, (performance.now() - began) / SHARE_OF_TIME));
  }
}
