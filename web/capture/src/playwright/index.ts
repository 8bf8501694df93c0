import { setTimeout as sleep } from "node:timers/promises";
import type { Box, Recording } from "@playhead/recording";
import type { CDPSession, Disposable, Frame, Page } from "playwright-core";
import {
  checkedBoxes,
  type DebuggerWatch,
  NO_ASSETS,
  picturesOf,
  receiveFromPage,
  Session,
  type SessionOptions,
  type SessionStore,
  watchDebugger,
} from "..";
import { reasonOf } from "../reason";
import type { Command } from "./inject";
import { loadPageScript, type PageScript } from "./script";

const LOADING_MS = 2000;

export interface CaptureOptions extends Partial<Omit<SessionOptions, "environment">> {
  /** With false, or where none attaches, the page's own hooks stand in. */
  debugger?: boolean;
  /** A CSS selector of the regions of which only the size is recorded. */
  masked?: string;
  store?: SessionStore;
  /** How long `stop`, `pause` and `resume` wait for a page that does not answer. */
  stopTimeoutMs?: number;
}

export interface Boxed<Picture> {
  picture: Picture;
  /** Pass them through `vouchedBy` before they leave the machine. */
  boxes?: Box[];
  /** The page's time that measuring took. */
  costMs: number;
}

export interface Capture {
  readonly session: Session;
  /** Until `resume`, nothing is recorded and the recording's clock stands still. */
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Has `shoot` take a picture of the viewport. It has no boxes if the page did not keep still meanwhile. */
  withBoxes<Picture>(shoot: () => Promise<Picture>): Promise<Boxed<Picture>>;
  /** Also after a limit, or once the page is closed. */
  stop(): Promise<Recording>;
}

/** Records `page` across its navigations. For a page that is still blank, give the `url` that it will open. */
export async function startCapture(page: Page, options: CaptureOptions = {}): Promise<Capture> {
  const [script, browser] = await Promise.all([loadPageScript(), page.evaluate(describeBrowser)]);
  const environment = { ...browser, source: "playwright" };
  const session = Session.start({ ...options, url: options.url ?? page.url(), environment }, options.store);
  const capture = new PageCapture(page, session, options.stopTimeoutMs ?? 10_000);
  try {
    await capture.attach(script, options);
  } catch (error) {
    await capture.stop();
    throw new Error(`capture did not start: ${reasonOf(error)}`, { cause: error });
  }
  return capture;
}

function describeBrowser(): Omit<SessionOptions["environment"], "source"> {
  return { userAgent: navigator.userAgent, viewport: { width: innerWidth, height: innerHeight } };
}

class PageCapture implements Capture {
  private readonly names;
  private readonly installed: Disposable[] = [];
  private cdp?: CDPSession;
  private watch?: DebuggerWatch;
  private released?: Promise<void>;

  constructor(
    private readonly page: Page,
    readonly session: Session,
    private readonly stopTimeoutMs: number,
  ) {
    const id = session.state.id.replaceAll("-", "");
    this.names = { emit: `__playheadEmit${id}`, command: `__playheadCommand${id}` };
  }

  async attach(script: PageScript, { debugger: wantsDebugger = true, masked }: CaptureOptions): Promise<void> {
    const { page, session, names } = this;
    page.on("framenavigated", this.onNavigated).on("close", this.onClose).on("crash", this.onCrash);
    if (page.url() !== "about:blank") session.visit(page.url());
    if (wantsDebugger) await this.attachDebugger();
    if (!this.watch) session.cover("assets", "unavailable", NO_ASSETS);

    const { origins, privacy, limits } = session.state;
    const pictures = picturesOf(session.state);
    const content = script(
      { origins, privacy, masked, pictures, maxSnapshotBytes: limits.maxSnapshotBytes, fallback: !this.watch },
      names,
    );
    const receive = ({ frame }: { frame: Frame }, message: unknown): void => {
      if (frame === page.mainFrame()) receiveFromPage(session, message, frame.url());
    };
    this.installed.push(await page.exposeBinding(names.emit, receive));
    this.installed.push(await page.addInitScript({ content }));
    // If the page is just being left, the next one gets the script by itself.
    await page.evaluate(content).catch((error) => {
      if (!/context was destroyed/.test(reasonOf(error))) throw error;
    });
    void session.ended.then(() => this.release());
  }

  async pause(): Promise<void> {
    await this.finishesInTime(() => this.command("flush"));
    this.session.pause();
  }

  async resume(): Promise<void> {
    if (!this.session.isPaused) return;
    await this.finishesInTime(() => this.command("flush"));
    this.session.resume();
    await this.finishesInTime(() => this.command("takeSnapshot"));
  }

  async withBoxes<Picture>(shoot: () => Promise<Picture>): Promise<Boxed<Picture>> {
    const watch = `window.${this.names.command}.boxes`;
    // Replay starts only then.
    await this.page.waitForLoadState("domcontentloaded", { timeout: LOADING_MS }).catch(() => {});
    await this.page.evaluate(`${watch}.begin()`).catch(() => {});
    const picture = await shoot();
    const answer = await this.page.evaluate(`[${watch}.end(), ${watch}.costMs]`).catch(() => {});
    const [boxes, costMs] = Array.isArray(answer) ? answer : [];
    return { picture, boxes: checkedBoxes(boxes), costMs: Number(costMs) || 0 };
  }

  async stop(): Promise<Recording> {
    await this.release();
    return this.session.finish();
  }

  private async attachDebugger(): Promise<void> {
    try {
      this.cdp = await this.page.context().newCDPSession(this.page);
      this.watch = await watchDebugger(this.cdp, this.session, { mayBeMocked: true });
    } catch (error) {
      this.session.cover("debugger", "partial", `The debugger did not attach: ${reasonOf(error)}`);
    }
  }

  private release(): Promise<void> {
    return (this.released ??= this.flushAndDetach());
  }

  private async flushAndDetach(): Promise<void> {
    const { page, session } = this;
    const isFlushed = await this.finishesInTime(async () => {
      await this.command("stop");
      await this.watch?.settled();
    });
    session.end(isFlushed ? undefined : "the page did not answer, and its last events may be missing");
    page.off("framenavigated", this.onNavigated).off("close", this.onClose).off("crash", this.onCrash);
    // These fail if the page is gone, and then nothing is left to undo.
    const undone = Promise.allSettled([this.cdp?.detach(), ...this.installed.toReversed().map((it) => it.dispose())]);
    if (isFlushed) await this.finishesInTime(() => undone);
  }

  /** A page that is gone, or being left, has nothing to do. */
  private async command(command: Command): Promise<void> {
    await this.page.evaluate(`window.${this.names.command}?.("${command}")`).catch(() => {});
  }

  private finishesInTime(work: () => Promise<unknown>): Promise<boolean> {
    return Promise.race([work().then(() => true), sleep(this.stopTimeoutMs, false, { ref: false })]);
  }

  private readonly onNavigated = (frame: Frame): void => {
    if (frame === this.page.mainFrame()) this.session.visit(frame.url());
  };
  private readonly onClose = (): void => this.session.end("the page was closed");
  private readonly onCrash = (): void => this.session.end("the page crashed");
}
