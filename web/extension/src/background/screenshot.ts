import { checkedBoxes } from "@playhead/capture";
import type { Box, Size } from "@playhead/recording";
import type { Client, ToPage } from "../messages";

export interface Screenshot {
  image: Blob;
  /** Where its text is. Absent unless that is known for the moment of the pixels. */
  boxes?: Box[];
}

/** Chrome gives two screenshots a second. */
const RETRY_AFTER_MS = 600;
/** A viewport's sides are rounded to whole pixels. */
const SHAPE_TOLERANCE = 0.01;

/** A page that moves gets a second try. If that fails too, the picture nearer to the click is kept. */
export async function screenshotOf(tabId: number, page: Client<ToPage>, viewport: Size): Promise<Screenshot> {
  const first = await measured(tabId, page, viewport);
  if (first.boxes) return first;
  await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER_MS));
  const second = await measured(tabId, page, viewport).catch(() => first);
  return second.boxes ? second : first;
}

async function measured(tabId: number, page: Client<ToPage>, viewport: Size): Promise<Screenshot> {
  const isWatched = await page.watchBoxes("begin").then(
    () => true,
    () => false,
  );
  const image = await pictureOf(tabId);
  const boxes = isWatched ? checkedBoxes(await page.watchBoxes("end").catch(() => {})) : undefined;
  return boxes && (await hasShape(image, viewport)) ? { image, boxes } : { image };
}

/** Chrome takes it of whichever tab is in front. */
async function pictureOf(tabId: number): Promise<Blob> {
  const windowOfTab = async (): Promise<number> => {
    const { active, windowId } = await chrome.tabs.get(tabId);
    if (!active) throw new Error("another tab is in front");
    return windowId;
  };
  const url = await chrome.tabs.captureVisibleTab(await windowOfTab(), { format: "png" });
  await windowOfTab();
  // eslint-disable-next-line no-restricted-globals -- it decodes a data URL
  return (await fetch(url)).blob();
}

/** Boxes are fractions of the viewport, and would miss their text in a picture of anything else. */
async function hasShape(image: Blob, viewport: Size): Promise<boolean> {
  const bitmap = await createImageBitmap(image);
  const stretch = bitmap.width / viewport.width / (bitmap.height / viewport.height);
  bitmap.close();
  return Math.abs(stretch - 1) < SHAPE_TOLERANCE;
}
