// The tab's frames, as Chrome draws them. They give the video, and tell when the page looks different.

import { bundleForPage } from "@playhead/capture/bundle";
import type { Size } from "@playhead/recording";
import { BufferTarget, EncodedPacket, EncodedVideoPacketSource, Output, WebMOutputFormat } from "mediabunny";
import type { BrowserContext, JSHandle, Page } from "playwright-core";
import type * as Encode from "../page/encode";
import type { Journal } from "./journal";
import { Reel } from "./reel";

export const JPEG_QUALITY = 70;
const FRAMES_PER_KEY = 50;
/** An encoder needs a secure page. This one is never fetched. */
const BLANK_PAGE = "https://encoder.invalid/";

export interface Frame {
  /** Whole. */
  atMs: number;
  jpeg: Buffer;
}

export class Film {
  private readonly reel = new Reel<Frame>(({ jpeg }) => jpeg.length);

  constructor(private readonly size: Size) {}

  get frames(): Frame[] {
    return this.reel.all;
  }

  async start(page: Page, journal: Journal, onChange?: () => void): Promise<void> {
    const onFrame = ({ data, timestamp }: { data: Buffer; timestamp: number }): void => {
      // Taking a still draws the same frame again.
      if (this.frames.at(-1)?.jpeg.equals(data)) return;
      this.reel.add({ atMs: Math.floor(Math.min(timestamp - journal.startedAt, journal.at())), jpeg: data });
      onChange?.();
    };
    await page.screencast.start({ size: this.size, quality: JPEG_QUALITY, onFrame });
  }

  /** It begins with the first frame, and shows the last until `endMs`. */
  async toWebm(context: BrowserContext, endMs: number): Promise<Buffer> {
    const page = await context.newPage();
    await page.route(BLANK_PAGE, (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto(BLANK_PAGE);
    const module = (await page.evaluateHandle(
      await bundleForPage(new URL("../page/encode.ts", import.meta.url)),
    )) as JSHandle<typeof Encode>;

    const [source, target] = [new EncodedVideoPacketSource("vp8"), new BufferTarget()];
    const output = new Output({ format: new WebMOutputFormat(), target });
    output.addVideoTrack(source);
    await output.start();
    const { width, height } = this.size;
    const frames = [
      ...this.frames,
      ...this.frames
        .slice(-1)
        .filter(({ atMs }) => atMs < endMs - 1)
        .map((it) => ({ ...it, atMs: endMs - 1 })),
    ];
    const startMs = frames[0]?.atMs ?? 0;
    for (let first = 0; first < frames.length; first += FRAMES_PER_KEY) {
      const group = frames
        .slice(first, first + FRAMES_PER_KEY)
        .map(({ atMs, jpeg }) => ({ atMs, jpeg: jpeg.toString("base64") }));
      const packets = await module.evaluate((it, input) => it.encode(...input), [group, width, height] as Parameters<
        typeof Encode.encode
      >);
      for (const { isKey, atMs, data } of packets) {
        const untilMs = frames.find((frame) => frame.atMs > atMs)?.atMs ?? endMs;
        const packet = new EncodedPacket(
          Buffer.from(data, "base64"),
          isKey ? "key" : "delta",
          (atMs - startMs) / 1000,
          (untilMs - atMs) / 1000,
        );
        await source.add(packet, { decoderConfig: { codec: "vp8", codedWidth: width, codedHeight: height } });
      }
    }
    await output.finalize();
    return Buffer.from(target.buffer ?? new ArrayBuffer(0));
  }
}
