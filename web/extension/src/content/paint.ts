/** Chrome shows the former page for up to 500 ms after the next could first be drawn. */
const PAINT_HOLDING_MS = 600;
/** From a frame of the page to the compositor's copy of it. */
const COMPOSITING_MS = 80;

const frame = (): Promise<number> => new Promise(requestAnimationFrame);
const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export async function afterFirstPaint(): Promise<void> {
  await frame();
  await wait(PAINT_HOLDING_MS);
  await afterPaint();
}

export async function afterPaint(): Promise<void> {
  await frame();
  await frame();
  await wait(COMPOSITING_MS);
}
