import { type Fields, asText } from "../../model/json";
import type { Size } from "../../model/outline";
import type { Contents } from "./contents";

export interface Image {
  /** For the attribute. */
  value: string;
  /** It has only the size of what was there. */
  isBox: boolean;
}

const CANDIDATE = /([^\s,]\S*?)(?:,+(?=\s|$)|$|\s+([^,]*))/g;

export function boxOf({ width, height }: Size): Image {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"/>`;
  return { value: `data:image/svg+xml,${encodeURIComponent(svg)}`, isBox: true };
}

/** A broken image with an `alt` text would not keep the size that its attributes state. */
export function statedBox({ width, height }: Fields): Image | undefined {
  const size = { width: parseFloat(asText(width)), height: parseFloat(asText(height)) };
  return size.width > 0 && size.height > 0 ? boxOf(size) : undefined;
}

export function imageAt(address: string, contents: Contents): Image | undefined {
  const value = /^data:image\//i.test(address) ? address : contents.dataUrl(address);
  if (value) return { value, isBox: false };
  const { size } = contents.find(address);
  return size && boxOf(size);
}

/** Of a `srcset`, the candidates that are there. A recorder keeps only the one that its browser chose. */
export function imageAmong(srcset: string, contents: Contents): Image | undefined {
  const candidates = Array.from(srcset.matchAll(CANDIDATE), ([, address = "", descriptor = ""]) => ({
    image: imageAt(address, contents),
    descriptor,
  }));
  const shown = candidates.flatMap(({ image, descriptor }) =>
    image?.isBox === false ? `${image.value} ${descriptor}` : [],
  );
  // A recorded size already allows for the descriptor.
  return shown.length > 0 ? { value: shown.join(", "), isBox: false } : candidates.find(({ image }) => image)?.image;
}
