import type { Browser } from "@playwright/test";

/** The colour of each second, as red, green and blue. */
export const COLOURS = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];

export interface ColourVideo {
  webm: Buffer;
  durationMs: number;
}

let made: Promise<ColourVideo> | undefined;

/** A 320 × 180 WebM from MediaRecorder, which states no duration. It takes four seconds to make, once. */
export function colourVideo(browser: Browser): Promise<ColourVideo> {
  return (made ??= record(browser));
}

async function record(browser: Browser): Promise<ColourVideo> {
  const page = await browser.newPage();
  const bytes = await page.evaluate(async (colours) => {
    const canvas = document.body.appendChild(
      Object.assign(document.createElement("canvas"), { width: 320, height: 180 }),
    );
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
    const chunks: Blob[] = [];
    recorder.ondataavailable = ({ data }) => chunks.push(data);
    const stopped = new Promise((resolve) => (recorder.onstop = resolve));
    recorder.start(200);
    // On a busy machine the first frame comes late, and the video's clock starts with it.
    let startedAt = Infinity;
    recorder.onstart = () => (startedAt = performance.now());
    for (
      let second = 0;
      second < colours.length;
      second = Math.max(0, Math.floor((performance.now() - startedAt) / 1000))
    ) {
      context.fillStyle = `rgb(${colours[second]})`;
      context.fillRect(0, 0, canvas.width, canvas.height);
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
    recorder.stop();
    await stopped;
    return [...new Uint8Array(await new Blob(chunks).arrayBuffer())];
  }, COLOURS);
  await page.close();
  return { webm: Buffer.from(bytes), durationMs: COLOURS.length * 1000 };
}
