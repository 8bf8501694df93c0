import type { Asset } from "@playhead/client";
import type { Api } from "@playhead/testing";
import type { Page } from "@playwright/test";

/** Fractions of the width and the height. */
export type Spot = [x: number, y: number];

const NAMES = {
  red: [255, 0, 0],
  green: [0, 255, 0],
  blue: [0, 0, 255],
  yellow: [255, 255, 0],
  magenta: [255, 0, 255],
  white: [255, 255, 255],
  ink: [212, 20, 90],
};
/** A video's codec shifts colours a little. */
const TOLERANCE = 45;

/** An 800 × 450 PNG in one colour, as a data URL. */
export function plainImage(page: Page, colour: keyof typeof NAMES): Promise<string> {
  return page.evaluate((rgb) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 450 });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    Object.assign(pen, { fillStyle: `rgb(${rgb})` }).fillRect(0, 0, canvas.width, canvas.height);
    return canvas.toDataURL();
  }, NAMES[colour]);
}

export function fetchAsset({ url, key }: Api, asset: Asset): Promise<Response> {
  return fetch(url + asset.url, { headers: { authorization: `Bearer ${key}` } });
}

/** Names the colours of the file that the server stores. */
export async function coloursOf(page: Page, api: Api, asset: Asset, ...spots: Spot[]): Promise<string[]> {
  const file = Buffer.from(await (await fetchAsset(api, asset)).arrayBuffer()).toString("base64");
  const pixels = await page.evaluate(
    async ({ file, spots }) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d") as OffscreenCanvasRenderingContext2D;
      pen.drawImage(image, 0, 0);
      return spots.map(([x, y]) => [...pen.getImageData(x * image.width, y * image.height, 1, 1).data]);
    },
    { file, spots },
  );
  return pixels.map((pixel) => {
    const isNear = (rgb: number[]) => rgb.every((value, index) => Math.abs(value - pixel[index]) <= TOLERANCE);
    return Object.entries(NAMES).find(([, rgb]) => isNear(rgb))?.[0] ?? `rgba(${pixel})`;
  });
}
