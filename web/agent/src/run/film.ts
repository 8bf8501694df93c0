// The tab's frames, as Chrome draws them. They give the video and the screenshots.

import { bundleForPage } from "@playhead/capture/playwright";
import type { Size } from "@playhead/recording";
import { BufferTarget, EncodedPacket, EncodedVideoPacketSource, Output, WebMOutputFormat } from "mediabunny";
import type { BrowserContext, JSHandle, Page } from "playwright-core";
import type * as Encode from "../page/encode";
import type { Journal } from "./journal";

const FRAME_MS = 100;
const KEPT_BYTES = 200 * 1024 * 1024;
/** A frame comes a little after the shift that it shows. */
const DRAWING_MS = 300;
const MOST_SCREENSHOTS = 100;
const FRAMES_PER_KEY = 50;
/** An encoder needs a secure page. This one is never fetched. */
const BLANK_PAGE = "https://encoder.invalid/";

export interface Frame {
  /** Whole. */
  atMs: number;
  jpeg: Buffer;
}

export class Film {
  frames: Frame[] = [];
  private spacingMs = FRAME_MS;
  private bytes = 0;

  constructor(private readonly size: Size) {}

  async start(page: Page, journal: Journal): Promise<void> {
    const onFrame = ({ data, timestamp }: { data: Buffer; timestamp: number }): void =>
      this.add({ atMs: Math.floor(Math.min(timestamp - journal.startedAt, journal.at())), jpeg: data });
    await page.screencast.start({ size: this.size, quality: 70, onFrame });
  }

  /** Those around each shift come first, and then the page before each step, as evenly as there is room. */
  screenshots(shiftsAtMs: number[], stepsAtMs: number[]): Frame[] {
    const at = (atMs: number): Frame[] => this.frames.filter((frame) => frame.atMs < atMs).slice(-1);
    const ofShifts = shiftsAtMs.slice(0, MOST_SCREENSHOTS / 4).flatMap((atMs) => [atMs, atMs + DRAWING_MS]);
    const stride = Math.ceil(stepsAtMs.length / (MOST_SCREENSHOTS - ofShifts.length - 1));
    const moments = [...ofShifts, ...stepsAtMs.filter((_, index) => index % stride === 0), Infinity];
    return [...new Set(moments.flatMap(at))].sort((one, other) => one.atMs - other.atMs);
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

  /** Each stretch of time keeps its last frame. In a long run the stretches grow, so that memory does not. */
  private add(frame: Frame): void {
    const last = this.frames.at(-1);
    if (frame.atMs < (last?.atMs ?? 0)) return;
    if (last && Math.floor(last.atMs / this.spacingMs) === Math.floor(frame.atMs / this.spacingMs))
      this.bytes -= this.frames.pop()?.jpeg.length ?? 0;
    this.frames.push(frame);
    this.bytes += frame.jpeg.length;
    if (this.bytes <= KEPT_BYTES) return;
    const all = this.frames;
    [this.frames, this.bytes, this.spacingMs] = [[], 0, 2 * this.spacingMs];
    all.forEach((it) => this.add(it));
  }
}
