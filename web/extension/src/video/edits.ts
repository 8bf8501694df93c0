import type { Size } from "@playhead/recording";

export interface Span {
  fromMs: number;
  toMs: number;
}

/** From 0 to 1, across the video. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Edits {
  /** On the recording's clock, in order and apart. Absent if nothing is trimmed. */
  kept?: Span[];
  boxes: Box[];
}

export const NO_EDITS: Edits = { boxes: [] };
export const SHORTEST_SPAN_MS = 200;
const CUT_MS = 1000;

export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function isEdited({ kept, boxes }: Edits): boolean {
  return kept !== undefined || boxes.length > 0;
}

export function keptOf({ kept }: Edits, durationMs: number): Span[] {
  return kept ?? [{ fromMs: 0, toMs: durationMs }];
}

/** Whether `after` may show something that `before` hid. A box that only several others cover counts as lifted. */
export function showsMore(before: Edits, after: Edits, durationMs: number): boolean {
  const wasKept = ({ fromMs, toMs }: Span): boolean =>
    keptOf(before, durationMs).some((span) => span.fromMs <= fromMs && toMs <= span.toMs);
  const isCovered = ({ x, y, width, height }: Box): boolean =>
    after.boxes.some(
      (box) => box.x <= x && box.y <= y && x + width <= box.x + box.width && y + height <= box.y + box.height,
    );
  return !keptOf(after, durationMs).every(wasKept) || !before.boxes.every(isCovered);
}

function withKept(edits: Edits, kept: Span[], durationMs: number): Edits {
  const isWhole = kept.length === 1 && kept[0]?.fromMs === 0 && kept[0].toMs === durationMs;
  return { ...edits, kept: isWhole ? undefined : kept };
}

/** Moves one end of a kept span, as far as its neighbours let it. */
export function moveEnd(edits: Edits, index: number, end: keyof Span, atMs: number, durationMs: number): Edits {
  const kept = keptOf(edits, durationMs).map((span, place, all) => {
    if (place !== index) return span;
    const [least, most] =
      end === "fromMs"
        ? [(all[place - 1]?.toMs ?? -1) + 1, span.toMs - SHORTEST_SPAN_MS]
        : [span.fromMs + SHORTEST_SPAN_MS, (all[place + 1]?.fromMs ?? durationMs + 1) - 1];
    return least > most ? span : { ...span, [end]: clamp(Math.round(atMs), least, most) };
  });
  return withKept(edits, kept, durationMs);
}

/** Takes up to a second out from that time on, which gives two more handles. Undefined where there is no room. */
export function cutAt(edits: Edits, time: number, durationMs: number): Edits | undefined {
  const [kept, atMs] = [keptOf(edits, durationMs), Math.round(time)];
  const index = kept.findIndex((span) => span.fromMs + SHORTEST_SPAN_MS <= atMs && atMs < span.toMs - SHORTEST_SPAN_MS);
  const span = kept[index];
  if (!span) return undefined;
  const after = { ...span, fromMs: Math.min(atMs + CUT_MS, span.toMs - SHORTEST_SPAN_MS) };
  return { ...edits, kept: kept.toSpliced(index, 1, { ...span, toMs: atMs }, after) };
}

/**
 * A box's place in a picture of the tab, in whole pixels that cover it. The video shows the tab centred and fitted, so a
 * picture of another shape is not simply a scaled frame.
 */
export function pixelsOf(box: Box, video: Size, picture: Size): Box {
  const scale = Math.max(picture.width / video.width, picture.height / video.height);
  const across = (start: number, length: number, side: keyof Size): [number, number] => {
    const [whole, margin] = [video[side] * scale, (picture[side] - video[side] * scale) / 2];
    const first = Math.floor(margin + start * whole);
    return [first, Math.ceil(margin + (start + length) * whole) - first];
  };
  const [[x, width], [y, height]] = [across(box.x, box.width, "width"), across(box.y, box.height, "height")];
  return { x, y, width, height };
}

export function blackOut(context: OffscreenCanvasRenderingContext2D, boxes: Box[], video: Size): void {
  context.fillStyle = "black";
  for (const box of boxes) {
    const { x, y, width, height } = pixelsOf(box, video, context.canvas);
    context.fillRect(x, y, width, height);
  }
}
