import type { BoxRect } from "@playhead/recording";
import type { Page } from "playwright-core";

/** Fractions of the width and the height. */
export type Place = [x: number, y: number];

interface Frame {
  ms: number;
  colours: string[];
}

/** Runs in a page: the colours at these places, as names. */
export function coloursIn(picture: CanvasImageSource, width: number, height: number, places: Place[]): string[] {
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(picture, 0, 0, width, height);
  const names: Record<string, string> = {
    "000": "black",
    100: "red",
    "010": "lime",
    "001": "blue",
    110: "yellow",
    111: "white",
  };
  return places.map(([x, y]) => {
    const [red = 0, green = 0, blue = 0, alpha] = context.getImageData(x * width, y * height, 1, 1).data;
    // Where nothing was drawn, the parts are those of black.
    if (alpha === 0) return "transparent";
    const parts = [red, green, blue];
    return names[parts.map((part) => (part > 190 ? 1 : part < 45 ? 0 : "?")).join("")] ?? `rgb(${parts})`;
  });
}

/** Decodes every frame, in a secure page. A `<video>` would not do: at `seeked` it may have no picture to draw yet. */
export async function framesOf(page: Page, webm: Buffer, places: Place[] = [[0.5, 0.5]]): Promise<Frame[]> {
  // It is slow to load, and few tests need it.
  const { BufferSource, EncodedPacketSink, Input, WEBM } = await import("mediabunny");
  const track = await new Input({ source: new BufferSource(webm), formats: [WEBM] }).getPrimaryVideoTrack();
  if (!track) throw new Error("the file has no video");
  const packets = [];
  for await (const { type, timestamp, data } of new EncodedPacketSink(track).packets()) {
    packets.push({ type, timestamp: Math.round(timestamp * 1000), data: Buffer.from(data).toString("base64") });
  }
  return page.evaluate(`(async () => {
    const frames = [];
    const output = (frame) => {
      const colours = (${coloursIn})(frame, frame.displayWidth, frame.displayHeight, ${JSON.stringify(places)});
      frames.push({ ms: frame.timestamp, colours });
      frame.close();
    };
    const decoder = new VideoDecoder({ output, error: console.error });
    decoder.configure({ codec: "vp8" });
    for (const packet of ${JSON.stringify(packets)}) {
      decoder.decode(new EncodedVideoChunk({ ...packet, data: Uint8Array.fromBase64(packet.data) }));
    }
    await decoder.flush();
    return frames;
  })()`);
}

/** The colours that the first place goes through. */
export function sequenceOf(frames: { colours: string[] }[]): string[] {
  return frames.map(({ colours }) => colours[0] ?? "").filter((colour, index, all) => colour !== all[index - 1]);
}

export function coloursOf(page: Page, image: Buffer, places: Place[]): Promise<string[]> {
  return page.evaluate(`(async () => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64("${image.toString("base64")}")]));
    return (${coloursIn})(bitmap, bitmap.width, bitmap.height, ${JSON.stringify(places)});
  })()`);
}

/** How many colours each area has. Its place and size are fractions of the image. */
export function shadesOf(page: Page, image: Buffer, areas: BoxRect[]): Promise<number[]> {
  return page.evaluate(
    async ([base64, areas]) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]));
      const { width, height } = bitmap;
      const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
      context.drawImage(bitmap, 0, 0);
      return areas.map(([x, y, across, down]) => {
        const { data } = context.getImageData(x * width, y * height, across * width, down * height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
    },
    [image.toString("base64"), areas] as const,
  );
}
