import type { Browser } from "@playwright/test";
import { BufferTarget, EncodedPacket, EncodedVideoPacketSource, Output, WebMOutputFormat } from "mediabunny";

/** The colour of each second, as red, green and blue. */
export const COLOURS = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];

const SIZE = { width: 320, height: 180 };
const FRAMES_PER_SECOND = 25;
/** An encoder needs a secure page. This one is never fetched. */
const BLANK_PAGE = "https://encoder.invalid/";

export interface ColourVideo {
  webm: Buffer;
  durationMs: number;
}

let made: Promise<ColourVideo> | undefined;

/** A 320 × 180 WebM which states no duration, like one from MediaRecorder. */
export function colourVideo(browser: Browser): Promise<ColourVideo> {
  return (made ??= encode(browser).then(pack));
}

/** Each frame is given its time, so a busy machine makes the same video. */
async function encode(browser: Browser) {
  const page = await browser.newPage();
  await page.route(BLANK_PAGE, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(BLANK_PAGE);
  const packets = await page.evaluate(
    async ([colours, { width, height }, framerate]) => {
      const chunks: EncodedVideoChunk[] = [];
      const encoder = new VideoEncoder({ output: (chunk) => chunks.push(chunk), error: reportError });
      encoder.configure({ codec: "vp8", width, height, framerate });
      const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
      for (let index = 0; index < colours.length * framerate; index++) {
        context.fillStyle = `rgb(${colours[Math.floor(index / framerate)]})`;
        context.fillRect(0, 0, width, height);
        const frame = new VideoFrame(context.canvas, { timestamp: (index * 1e6) / framerate });
        encoder.encode(frame, { keyFrame: index === 0 });
        frame.close();
      }
      await encoder.flush();
      return chunks.map((chunk) => {
        const data = new Uint8Array(chunk.byteLength);
        chunk.copyTo(data);
        return { data, type: chunk.type, seconds: chunk.timestamp / 1e6 };
      });
    },
    [COLOURS, SIZE, FRAMES_PER_SECOND] as const,
  );
  await page.close();
  return packets.map(({ data, type, seconds }) => new EncodedPacket(data, type, seconds, 1 / FRAMES_PER_SECOND));
}

async function pack(packets: EncodedPacket[]): Promise<ColourVideo> {
  const [source, target] = [new EncodedVideoPacketSource("vp8"), new BufferTarget()];
  const output = new Output({ format: new WebMOutputFormat({ appendOnly: true }), target });
  output.addVideoTrack(source);
  await output.start();
  const decoderConfig = { codec: "vp8", codedWidth: SIZE.width, codedHeight: SIZE.height };
  for (const packet of packets) await source.add(packet, { decoderConfig });
  await output.finalize();
  return { webm: Buffer.from(target.buffer as ArrayBuffer), durationMs: COLOURS.length * 1000 };
}
