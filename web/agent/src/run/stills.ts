// Pictures with the boxes of their text. Nobody can say later which state of the page a frame of the film shows, so
// these are taken while the page is watched. The agent never waits for one.

import { setTimeout as sleep } from "node:timers/promises";
import type { Capture } from "@playhead/capture/playwright";
import type { Box } from "@playhead/recording";
import type { CDPSession } from "playwright-core";
import { inTime } from "../browser/inPage";
import { type Frame, JPEG_QUALITY } from "./film";
import type { Journal } from "./journal";
import { Reel } from "./reel";

const TRIES = 3;
const PATIENCE_MS = 3000;
/** Measuring may take this share of the page's time. A calm stretch saves up for a busy one. */
const SHARE = 0.1;
const MOST_SAVED_MS = 3000;
const REST_MS = { least: 50, most: 10_000 };
const BYTES_PER_BOX = 200;

/** It was drawn between `fromMs` and `atMs`. */
export interface Still extends Frame {
  fromMs: number;
  boxes: Box[];
}

export class Stills {
  private readonly reel = new Reel<Still>(({ jpeg, boxes }) => jpeg.length + boxes.length * BYTES_PER_BOX);
  private readonly stopper = new AbortController();
  private isOutdated = false;
  /** When the measuring so far is within its share. */
  private paidAtMs = -Infinity;
  private onTaken = (): void => {};
  private following: Promise<void> | undefined;

  constructor(
    private readonly cdp: CDPSession,
    private readonly capture: Capture,
    private readonly journal: Journal,
  ) {}

  /** Waits for one of the page as the agent finds it. */
  async start(): Promise<void> {
    this.onChange();
    await inTime(new Promise<void>((resolve) => (this.onTaken = resolve)), PATIENCE_MS).catch(() => {});
  }

  /** The page looks different. */
  readonly onChange = (): void => {
    this.isOutdated = true;
    this.following ??= this.follow();
  };

  /** Ends with one of the page as the agent left it. */
  async finish(): Promise<Still[]> {
    this.stopper.abort();
    const last = async (): Promise<void> => {
      await this.following;
      for (let left = TRIES; left > 0 && !(await this.take()); left--);
    };
    await inTime(last(), PATIENCE_MS).catch(() => {});
    return [...this.reel.all];
  }

  private async follow(): Promise<void> {
    const { signal } = this.stopper;
    for (let failures = 0; this.isOutdated || failures % TRIES !== 0;) {
      if (signal.aborted) return;
      failures = (await this.take()) ? 0 : failures + 1;
      if (failures % TRIES === 0) this.onTaken();
      const restMs = Math.min(Math.max(this.paidAtMs - this.journal.at(), REST_MS.least), REST_MS.most);
      await sleep(restMs, undefined, { signal }).catch(() => {});
    }
    this.following = undefined;
  }

  private async take(): Promise<boolean> {
    const { picture, boxes, costMs } = await this.capture.withBoxes(() => this.shoot().catch(() => undefined));
    this.paidAtMs = Math.max(this.paidAtMs, this.journal.at() - MOST_SAVED_MS) + costMs / SHARE;
    if (picture && boxes) this.reel.add({ ...picture, boxes });
    return Boolean(picture && boxes);
  }

  /** Chrome draws a new frame for it. */
  private async shoot(): Promise<Omit<Still, "boxes">> {
    // The picture will show what has changed so far.
    this.isOutdated = false;
    const fromMs = this.journal.at();
    const taking = this.cdp.send("Page.captureScreenshot", { format: "jpeg", quality: JPEG_QUALITY });
    const { data } = await inTime(taking, PATIENCE_MS);
    return { fromMs, atMs: Math.floor(this.journal.at()), jpeg: Buffer.from(data, "base64") };
  }
}
