import {
  type DebuggerWatch,
  type KnownSecrets,
  NO_ASSETS,
  picturesOf,
  receiveFromPage,
  Session,
  type SessionOptions,
} from "@playhead/capture";
import { HOST_TAG } from "../content/host";
import { explain, messageOf } from "../errors";
import type { Client, Status, ToPage } from "../messages";
import { activeCaptureId, loadCapture, setActiveCaptureId, type StoredCapture } from "../storage/captures";
import type { CaptureRecord, TabState } from "../storage/database";
import { recallSecrets, SecretKeeper } from "../storage/secrets";
import { Writer } from "../storage/writer";
import { Comments } from "./comments";
import { detachDebugger, watchTab } from "./debugger";
import { closeFilm, film } from "./film";
import { inject, pageIn, withPatience } from "./page";
import { count, problemsOf, showBadge } from "./status";

type About = Omit<CaptureRecord, "id" | "state">;

/** Chrome stops a worker that has called none of its functions for 30 seconds. */
const KEEP_ALIVE_MS = 10_000;

/** The capture that is running: one tab, its debugger and its video. */
export class ActiveCapture {
  readonly session: Session;
  readonly comments = new Comments(this);
  readonly page: Client<ToPage>;
  isOver = false;
  private readonly writer: Writer;
  private readonly keeper = new SecretKeeper(() => this.session.secrets.known);
  private readonly counts = { actions: 0, messages: 0, requests: 0, failures: 0 };
  private readonly released: Promise<void>;
  private watch: DebuggerWatch | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  /** `refusal` says why no debugger is attached. */
  static async begin(
    tabId: number,
    about: Omit<About, "tab">,
    options: SessionOptions,
    refusal: string | undefined,
  ): Promise<ActiveCapture> {
    const tab = { tabId, received: {}, hasDebugger: !refusal, awaitsPaint: false, dockCorner: 0, comments: 0 };
    const capture = new ActiveCapture({ ...about, tab }, options);
    await capture.writer.save().catch(explain("The recording did not start"));
    await setActiveCaptureId(capture.session.state.id);
    if (refusal) capture.session.cover("debugger", "partial", `The debugger did not attach: ${refusal}`);
    await capture.join();
    return capture;
  }

  /** Goes on with what ran when the worker was stopped, if anything did. */
  static async restore(): Promise<ActiveCapture | undefined> {
    const id = await activeCaptureId();
    const stored = id ? await loadCapture(id) : undefined;
    if (!stored) return undefined;
    const capture = new ActiveCapture(stored.record, stored, await recallSecrets());
    if (capture.tab.hasDebugger) {
      const detail = "The extension's worker restarted, and may have missed messages and requests.";
      capture.session.cover("debugger", "partial", detail);
    }
    await capture.join();
    return capture;
  }

  private constructor(
    private readonly about: About,
    from: SessionOptions | StoredCapture,
    known?: KnownSecrets,
  ) {
    const saved = "record" in from ? { state: from.record.state, events: from.events } : undefined;
    saved?.events.forEach((event) => count(this.counts, event));
    this.writer = new Writer(
      about,
      // Once a write has counted a page's message as received, the page forgets it, and what it told of a field.
      { onEvent: (event) => count(this.counts, event), beforeWrite: () => this.keeper.keep() },
      saved,
    );
    this.session = saved ? new Session(saved, this.writer, known) : Session.start(from as SessionOptions, this.writer);
    this.page = pageIn(this.tabId);
    const keepAlive = setInterval(() => void showBadge(this.phase), KEEP_ALIVE_MS);
    this.released = this.session.ended.then(() => {
      clearInterval(keepAlive);
      return this.release();
    });
  }

  get tab(): TabState {
    return this.about.tab;
  }

  get tabId(): number {
    return this.tab.tabId;
  }

  status(): Status {
    const { session, about, comments } = this;
    return {
      phase: this.phase,
      video: about.video && (about.video.failure ? "stopped" : "on"),
      elapsedMs: session.elapsedMs,
      maxMs: session.state.limits.maxMs,
      counts: { ...this.counts, comments: this.tab.comments },
      problems: [...(comments.refusal ? [comments.refusal] : []), ...problemsOf(session)],
    };
  }

  /** A batch may come twice, or before one that was lost. Gives how many of the document's messages are stored. */
  async receive(sender: { documentId: string; origin: string }, from: number, messages: string[]): Promise<number> {
    let received = this.tab.received[sender.documentId] ?? 0;
    if (from <= received) {
      for (const message of messages.slice(received - from)) receiveFromPage(this.session, message, sender.origin);
      this.tab.received[sender.documentId] = received = Math.max(received, from + messages.length);
    }
    await this.save();
    return received;
  }

  visit(url: string, time?: number): void {
    const wasAway = this.isAway;
    this.session.visit(url, time);
    if (this.isAway) this.tab.awaitsPaint = true;
    if (this.isAway !== wasAway) void this.announce();
  }

  async enterDocument(url: string, time: number): Promise<void> {
    this.session.add("activity", { action: "document-unload" }, time);
    this.visit(url, time);
    await Promise.all([this.injectRecorder(), this.comments.cancel("the page was left")]);
  }

  async notePaint(documentId: string): Promise<void> {
    if (!this.tab.awaitsPaint || (await this.topFrame())?.documentId !== documentId || this.isAway) return;
    this.tab.awaitsPaint = false;
    await Promise.all([this.announce(), this.save()]);
  }

  loseVideo(reason: string): void {
    if (!this.about.video || this.about.video.failure) return;
    this.about.video.failure = reason;
    this.session.cover("video", "partial", `The video ends early: ${reason}.`);
  }

  pause(): Promise<void> {
    return this.inTurn(() => this.halt());
  }

  async resume(): Promise<void> {
    await this.comments.cancel();
    await this.inTurn(() => this.goOn());
  }

  async moveDock(): Promise<void> {
    await this.page.placeDock((this.tab.dockCorner += 1));
  }

  async stop(): Promise<void> {
    await this.inTurn(async () => {
      if (this.tab.openComment)
        this.session.cover("annotations", "partial", "An unfinished comment was lost at the stop.");
      const failure = await this.page.command("stop").then(() => "", messageOf);
      await withPatience(Promise.resolve(this.watch?.settled())).catch(() => {});
      this.session.end(/did not answer/.test(failure) ? `${failure}, and its last events may be missing` : undefined);
    });
    await this.released;
  }

  /** The user's commands take several steps each, which must not mix. */
  inTurn(command: () => Promise<void>): Promise<void> {
    const done = this.turn.then(command);
    this.turn = done.catch(() => {});
    return done;
  }

  async halt(): Promise<void> {
    // The page holds changes from before the pause. There is no page to ask outside the approved origins.
    await this.page.command("flush").catch(() => {});
    this.session.pause();
    await this.announce();
  }

  async goOn(): Promise<void> {
    if (!this.session.isPaused) return;
    this.session.resume();
    await Promise.all([this.announce(), this.page.command("takeSnapshot").catch(() => {})]);
  }

  save(): Promise<void> {
    return this.writer.save().catch((error) => this.session.end(`it could not be stored (${messageOf(error)})`));
  }

  private get isAway(): boolean {
    return this.session.state.gaps.at(-1)?.toMs === null;
  }

  private get phase(): Status["phase"] {
    return this.session.isPaused ? "paused" : this.isAway ? "away" : "recording";
  }

  private topFrame(): Promise<chrome.webNavigation.GetFrameResultDetails | null> {
    return chrome.webNavigation.getFrame({ tabId: this.tabId, frameId: 0 }).catch(() => null);
  }

  /** Takes up the tab as it is now. */
  private async join(): Promise<void> {
    const frame = await this.topFrame();
    if (!frame) return this.session.end("the tab was closed");
    this.visit(frame.url);
    await this.announce();
    if (this.tab.hasDebugger && !this.session.hasEnded) {
      try {
        this.watch = await withPatience(watchTab(this.tabId, this.session, () => this.fallBack()));
      } catch (error) {
        for (const channel of ["debugger", "console", "network"] as const) {
          this.session.cover(channel, "partial", `The debugger could not be used: ${messageOf(error)}`);
        }
        this.fallBack();
      }
    }
    if (!this.watch) this.session.cover("assets", "partial", NO_ASSETS);
    // Not awaited: the page's first messages wait for the start.
    void this.injectRecorder();
  }

  private fallBack(): void {
    this.tab.hasDebugger = false;
    this.page.command("useFallback").catch(() => {});
  }

  private async injectRecorder(): Promise<void> {
    const frame = await this.topFrame();
    if (!frame || !this.session.approves(frame.url) || this.session.hasEnded) return;
    const { id: captureId, origins, privacy, limits } = this.session.state;
    const { dockCorner, hasDebugger } = this.tab;
    const { maxSnapshotBytes } = limits;
    const pictures = picturesOf(this.session.state);
    const options = { origins, privacy, pictures, maxSnapshotBytes, fallback: !hasDebugger, hostTag: HOST_TAG };
    try {
      await inject({ tabId: this.tabId, documentIds: [frame.documentId] }, { captureId, dockCorner }, options);
    } catch (error) {
      // A page that redirects at once is gone before the recorder arrives.
      if ((await this.topFrame())?.documentId !== frame.documentId) return;
      this.session.cover("capture", "partial", `A page could not be recorded: ${messageOf(error)}`);
    }
  }

  /** Tells the camera and the toolbar. */
  private async announce(): Promise<void> {
    if (this.session.hasEnded) return;
    void showBadge(this.phase);
    if (!this.about.video) return;
    const isOn = this.phase === "recording" && !this.tab.awaitsPaint;
    await film.runFilm({ captureId: this.session.state.id, isOn }).catch((error) => this.loseVideo(messageOf(error)));
  }

  private async release(): Promise<void> {
    const { id } = this.session.state;
    this.tab.openComment = undefined;
    this.page.command("stop").catch(() => {});
    await Promise.allSettled([detachDebugger(this.tabId), closeFilm(), this.writer.save(), showBadge(undefined)]);
    // The review page must open even if Chrome has no room for the values.
    await this.keeper.end(id).catch(() => {});
    const hasBegun = (await activeCaptureId()) === id;
    await setActiveCaptureId(undefined);
    this.isOver = true;
    if (hasBegun) await chrome.tabs.create({ url: `review.html?id=${id}` });
  }
}
