import type { Size } from "@playhead/recording";

export const CODEC = "vp8";
/** The server's limit. */
export const MAX_VIDEO_BYTES = 40 * 2 ** 20;
/** Five minutes of it fit within that limit. */
export const BITS_PER_SECOND = 1_000_000;
export const FRAMES_PER_SECOND = 15;
export const KEY_FRAME_MS = 4000;

const LARGEST: Size = { width: 1920, height: 1200 };

/** Even sides, which the codec's colour planes need. */
export function frameSizeFor({ width, height }: Size, pixelRatio: number): Size {
  const scale = Math.min(pixelRatio, LARGEST.width / width, LARGEST.height / height);
  const even = (side: number): number => Math.max(2, 2 * Math.round((side * scale) / 2));
  return { width: even(width), height: even(height) };
}
