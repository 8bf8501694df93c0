import type { Shown } from "./replay";
import { pixelmatch, PNG } from "./workspace";

const MASK_COLOUR = Buffer.from([120, 170, 255, 255]);

export interface Difference {
  /** Of the pixels outside the masks. */
  differing: number;
  /** Of all pixels. */
  masked: number;
  /** The page, the replay, and where they differ, one above the other. */
  picture: Buffer;
}

export function compare(screenshot: Buffer, shown: Shown): Difference {
  const [page, replay] = [PNG.sync.read(screenshot), PNG.sync.read(shown.screenshot)];
  const { width, height } = page;
  if (replay.width !== width || replay.height !== height)
    throw new Error(`the replay is ${replay.width} by ${replay.height}`);
  const [left, right, difference] = [Buffer.from(page.data), Buffer.from(replay.data), Buffer.alloc(page.data.length)];
  const masked = new Set<number>();
  for (const area of shown.masked) {
    for (let y = Math.max(0, Math.floor(area.top)); y < Math.min(height, area.bottom); y++) {
      for (let x = Math.max(0, Math.floor(area.left)); x < Math.min(width, area.right); x++)
        masked.add(4 * (y * width + x));
    }
  }
  for (const offset of masked) [left, right].forEach((pixels) => MASK_COLOUR.copy(pixels, offset));
  const count = pixelmatch(left, right, difference, width, height, { threshold: 0.1, includeAA: true });
  for (const offset of masked) MASK_COLOUR.copy(difference, offset);
  const picture = new PNG({ width, height: 3 * height });
  picture.data = Buffer.concat([page.data, replay.data, difference]);
  const pixels = width * height;
  return { differing: count / (pixels - masked.size), masked: masked.size / pixels, picture: PNG.sync.write(picture) };
}
