import type { AssetPayload, EventType, Recording } from "@playhead/recording";
import { assetEvent, assetsChangedBy, canvasEvent, maskAsset } from "../assets/events";
import { RecordedAssets, type ShownImage } from "../assets/recorded";
import { type KnownSecrets, Secrets } from "../echo/secrets";
import { type FieldValue, Typing } from "../echo/typing";
import type { Fields } from "../json";
import { findCredentials } from "../mask/credentials";
import { changedBy, EventMask } from "../mask/events";
import { TextMask } from "../mask/text";
import { reasonOf } from "../reason";
import { FULL_SNAPSHOT, META } from "../rrweb";
import { type Annotation, type AnnotationMark, checkAnnotation } from "./annotation";
import { assemble } from "./assemble";
import { Budget, type Excess } from "./budget";
import { credibleTime, elapsedMs, isInPause } from "./clock";
import { type Channel, replayDetail, seconds, withCoverage } from "./coverage";
import { Delay } from "./delay";
import { firstState, originOf, picturesOf, type SessionOptions } from "./options";
import type { CapturedEvent, SavedSession, SessionState, SessionStore } from "./state";
import { Sweeps } from "./sweeps";

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const ACTIONS_KEPT_IN_PAUSE: unknown[] = ["annotation", "document-start", "navigation"];

/** One recording in the making. It knows no browser: a host feeds it. */
export class Session {
  /** Settles when the session ends, also at a limit. The host then lets go of the page. */
  readonly ended: Promise<void>;
  /** What was masked. A host may add values that it knows to be secret. */
  readonly secrets: Secrets;
  readonly assets = new RecordedAssets((asset) => this.addAsset(asset));
  private current: SessionState;
  private readonly events: CapturedEvent[] = [];
  private readonly budget: Budget;
  private readonly mask: EventMask;
  private readonly typing: Typing;
  private readonly delay = new Delay();
  private readonly sweeps: Sweeps;
  private timer?: ReturnType<typeof setTimeout>;
  private announceEnd = (): void => {};
  private lastReplayMs = 0;
  private hasOpenDocument = false;

  static start(options: SessionOptions, store?: SessionStore): Session {
    const secrets = new Secrets();
    const session = new Session({ state: firstState(options, secrets), events: [] }, store, secrets.known);
    session.update({});
    return session;
  }

  /** Goes on from what a store holds, and from what the host has kept of `secrets.known` in its memory. */
  constructor(
    { state, events }: SavedSession,
    private readonly store?: SessionStore,
    known: KnownSecrets = [],
  ) {
    this.current = state;
    this.budget = new Budget(state.limits);
    this.secrets = new Secrets(known);
    this.typing = new Typing(this.secrets, findCredentials);
    this.sweeps = new Sweeps(this.secrets, () => this.removeEarlierEchoes());
    this.mask = new EventMask(new TextMask(this.secrets), state.privacy);
    for (const event of events) {
      // The mask learns again which nodes are styles or secrets.
      if (event.type === "replay") this.mask.apply(event.type, event.data as Fields);
      this.budget.spend(event);
      this.keep(event);
    }
    this.ended = new Promise((resolve) => (this.announceEnd = resolve));
    if (this.hasEnded) this.announceEnd();
    else if (!this.isPaused) this.startTimer();
    if (events.length > 0) this.noteLearning();
  }

  get state(): Readonly<SessionState> {
    return this.current;
  }

  get hasEnded(): boolean {
    return this.current.endedAtMs !== undefined;
  }

  get isPaused(): boolean {
    return this.current.pauses.at(-1)?.to === null;
  }

  /** Without the pauses. */
  get elapsedMs(): number {
    return this.current.endedAtMs ?? elapsedMs(this.current);
  }

  approves(url: string): boolean {
    return this.current.origins.includes(originOf(url) ?? "");
  }

  /** The host calls this whenever the top frame's address changes, with the `time` of that if it knows it. */
  visit(url: string, time?: number): void {
    const { gaps } = this.current;
    const open = gaps.find(({ toMs }) => toMs === null);
    if (this.hasEnded || this.approves(url) === !open) return;
    const now = Math.max(elapsedMs(this.current, credibleTime(time)), open?.fromMs ?? gaps.at(-1)?.toMs ?? 0);
    if (open) return this.update({ gaps: [...gaps.slice(0, -1), { ...open, toMs: now }] });
    this.add("activity", { action: "document-unload" }, time);
    this.update({ gaps: [...gaps, { fromMs: now, toMs: null }] });
    const times = this.current.gaps.map(({ fromMs }) => seconds(fromMs)).join(", ");
    this.cover("navigation", "partial", `Nothing is recorded outside the approved origins. The page left at ${times}.`);
    this.doubtConsole("Messages outside the approved origins are not recorded.");
  }

  /** `time` is when it happened, in milliseconds since the epoch. Replay data is masked in place. */
  add(type: EventType, data: Fields, time?: number): void {
    const isReplay = type === "replay";
    const happenedAt = credibleTime(time);
    if (this.hasEnded || !(isReplay ? this.admitsReplay(data) : this.admitsDiagnostic(type, data, happenedAt))) return;
    const atMs = Math.max(elapsedMs(this.current, happenedAt), isReplay ? this.lastReplayMs : 0);
    if (atMs > this.current.limits.maxMs) return this.endAtTimeLimit();

    const stamped = isReplay ? { ...data, timestamp: this.current.startedAt + Math.round(atMs) } : data;
    const tangle = this.budget.checkShape({ atMs, type, data: stamped });
    if (tangle) return this.refuse(type, atMs, tangle);
    const event = { atMs, type, data: this.mask.apply(type, stamped) };
    this.noteLearning();
    const excess = this.budget.spend(event);
    if (excess) return this.refuse(type, atMs, excess);

    this.keep(event);
    if (isReplay && data.type === FULL_SNAPSHOT && this.statusOf("replay") === "unavailable") {
      this.cover("replay", "partial", replayDetail(picturesOf(this.current)));
    }
    void this.persist((store) => store.appendEvent(event));
  }

  /**
   * As `add`, but a moment later: the debugger tells of a keystroke's echo before the page tells what was typed.
   * Until then the caller may still complete `data`, and it gets a few seconds more while `completion` is pending.
   */
  addFromDebugger(type: EventType, data: Fields, time?: number, completion?: Promise<unknown>): void {
    if (this.hasEnded) return;
    const happenedAt = credibleTime(time);
    // The events that are waiting may hold this one's secrets too.
    if (!this.budget.checkShape({ atMs: 0, type, data })) this.mask.learnFrom(data);
    this.delay.add(() => this.add(type, data, happenedAt), completion);
  }

  /** It goes beside the last replay event, also in a pause. One that does not fit ends nothing. */
  addAsset(asset: AssetPayload): void {
    if (this.hasEnded || this.statusOf("replay") === "unavailable") return;
    maskAsset(asset, new TextMask(this.secrets));
    const timestamp = this.current.startedAt + Math.round(this.lastReplayMs);
    const event: CapturedEvent = { atMs: this.lastReplayMs, type: "replay", data: { ...assetEvent(asset), timestamp } };
    const excess = this.budget.spend(event);
    if (excess)
      return this.cover("assets", "partial", `Some images, fonts or stylesheets did not fit in ${excess.limit}.`);
    this.keep(event);
    void this.persist((store) => store.appendEvent(event));
  }

  /** From the page, as are the events that it follows. */
  addImage(image: ShownImage): void {
    if (this.admitsReplay({})) this.assets.noteImage(image);
  }

  /** One that the page took out of its markup, as it may be personal. */
  addInlineImage(url: string, _dataUrl: string): void {
    const isWanted = picturesOf(this.current).personalImages && this.admitsReplay({}) && !this.assets.has(url);
    if (isWanted) this.addAsset({ url, _dataUrl, isPersonal: true });
  }

  addCanvas(id: number, picture: string, time: number): void {
    if (!picturesOf(this.current).canvas) return;
    if (this.budget.hasRoomForCanvas(picture.length)) return this.add("replay", canvasEvent(id, picture), time);
    if (!this.statusOf("canvas"))
      this.cover("canvas", "partial", `Pictures are missing from ${seconds(this.elapsedMs)} on, for want of room.`);
    // An old picture would pass for the present one.
    this.add("replay", canvasEvent(id, ""), time);
  }

  /** Also in a pause, since the value may be echoed after it. */
  noteField(field: FieldValue): void {
    this.typing.note(field);
    this.noteLearning();
  }

  /** Adds a reviewer's comment at the present moment, also in a pause. */
  annotate(annotation: Annotation): AnnotationMark {
    checkAnnotation(annotation);
    const [annotationId, position] = [crypto.randomUUID(), this.events.length];
    this.add("activity", { action: "annotation", annotationId, body: annotation.body, anchor: annotation.anchor });
    const kept = this.events[position];
    if (!kept) throw new Error(`the comment was not kept: ${this.hasEnded ? "capture has ended" : "it is too large"}`);
    return { annotationId, atMs: kept.atMs };
  }

  /** Stops the clock and the recording. */
  pause(): void {
    if (this.hasEnded || this.isPaused) return;
    clearTimeout(this.timer);
    const { pauses, replayStaleAtMs = this.elapsedMs } = this.current;
    this.update({ pauses: [...pauses, { from: Date.now(), to: null }], replayStaleAtMs });
  }

  /** The host then has the page take a snapshot, with which replay goes on. */
  resume(): void {
    if (this.hasEnded || !this.isPaused) return;
    this.update({ pauses: this.current.pauses.map(({ from, to }) => ({ from, to: to ?? Date.now() })) });
    this.startTimer();
  }

  cover(channel: Channel, status: "complete" | "partial" | "unavailable", detail: string): void {
    if (!this.hasEnded) this.update({ coverage: withCoverage(this.current.coverage, channel, status, detail) });
  }

  /** Later changes would not apply to the DOM before them, so replay never resumes. The other channels go on. */
  stopReplay(reason: string, atMs: number = this.elapsedMs): void {
    if (this.hasEnded || this.current.replayStoppedAtMs !== undefined) return;
    const replayStoppedAtMs = Math.min(Math.max(atMs, this.lastReplayMs), this.current.limits.maxMs);
    const status = this.statusOf("replay") === "partial" ? "partial" : "unavailable";
    this.cover("replay", status, `Replay stops at ${seconds(replayStoppedAtMs)}: ${reason}.`);
    this.update({ replayStoppedAtMs });
  }

  /** A `reason` says that the end was forced. */
  end(reason?: string): void {
    this.typing.finish();
    this.delay.flush();
    if (this.hasEnded) return;
    this.sweeps.runNow();
    const { replayStaleAtMs } = this.current;
    if (replayStaleAtMs !== undefined && !this.isPaused)
      this.stopReplay("no snapshot followed a pause", replayStaleAtMs);
    const endedAtMs = Math.min(this.elapsedMs, this.current.limits.maxMs);
    const detail = `Capture stopped at ${seconds(endedAtMs)}: ${reason}. Earlier events are kept.`;
    const { coverage } = this.current;
    this.update({ endedAtMs, coverage: reason ? withCoverage(coverage, "capture", "partial", detail) : coverage });
    clearTimeout(this.timer);
    this.announceEnd();
  }

  finish(): Recording {
    this.end();
    // The host may have added secrets since the end.
    this.sweeps.runNow();
    return assemble({ state: this.current, events: this.events });
  }

  private admitsReplay({ type }: Fields): boolean {
    if (this.isPaused || this.current.replayStoppedAtMs !== undefined) return false;
    // rrweb begins each snapshot with this event.
    if (type === META && this.current.replayStaleAtMs !== undefined) this.update({ replayStaleAtMs: undefined });
    return this.current.replayStaleAtMs === undefined;
  }

  private admitsDiagnostic(type: EventType, data: Fields, time: number): boolean {
    if (data.action === "document-unload") return this.hasOpenDocument;
    // A request from before a pause would otherwise never seem to end.
    if (!isInPause(this.current, time) || ACTIONS_KEPT_IN_PAUSE.includes(data.action) || data.requestId) return true;
    if (type === "console") this.doubtConsole("Messages during a pause are not recorded.");
    return false;
  }

  private keep(event: CapturedEvent): void {
    this.events.push(event);
    this.assets.noteKept(event);
    if (event.type === "replay") this.lastReplayMs = event.atMs;
    const { action } = event.data as Fields;
    if (action === "document-start" || action === "document-unload") this.hasOpenDocument = action === "document-start";
  }

  private noteLearning(): void {
    // Without such a store, nobody sees an event before the end.
    if (this.store?.replaceEvent) this.sweeps.runSoon(this.budget.spentBytes);
    if (this.secrets.hasOverflowed && !this.statusOf("capture"))
      this.cover("capture", "partial", "More values were masked than can be remembered, so some echoes may be left.");
  }

  private removeEarlierEchoes(): void {
    const mask = new TextMask(this.secrets, { onlyEchoes: true, room: this.budget.spareBytes });
    for (const [position, event] of [...changedBy(mask, this.events), ...assetsChangedBy(mask, this.events)]) {
      this.events[position] = event;
      void this.persist((store) => store.replaceEvent?.(position, event));
    }
    const url = mask.address(this.current.url);
    if (url !== this.current.url) this.update({ url });
    this.budget.grow(mask.growth);
  }

  private startTimer(): void {
    const leftMs = Math.max(0, this.current.limits.maxMs - this.elapsedMs);
    this.timer = setTimeout(() => this.endAtTimeLimit(), Math.min(leftMs, LONGEST_TIMER_MS));
  }

  private endAtTimeLimit(): void {
    const { maxMs } = this.current.limits;
    this.end(`it reached its limit of ${seconds(maxMs)}`);
  }

  private refuse(type: EventType, atMs: number, { of, limit }: Excess): void {
    if (of === "recording") return this.end(`it reached its limit of ${limit}`);
    if (of === "replay") return this.stopReplay(`it reached its limit of ${limit}`, atMs);
    if (type === "replay") return this.stopReplay(`an event had more than ${limit}`, atMs);
    const detail = `The ${type} event at ${seconds(atMs)} had more than ${limit}, and was left out.`;
    this.cover("capture", "partial", detail);
    if (type === "console") this.doubtConsole(detail);
  }

  private doubtConsole(detail: string): void {
    if (this.statusOf("console") === "complete") this.cover("console", "partial", detail);
  }

  private statusOf(channel: Channel): string | undefined {
    return this.current.coverage.find((entry) => entry.channel === channel)?.status;
  }

  private update(changes: Partial<SessionState>): void {
    const state = (this.current = { ...this.current, ...changes });
    void this.persist((store) => store.saveState(state));
  }

  private async persist(write: (store: SessionStore) => void | Promise<void>): Promise<void> {
    try {
      if (this.store) await write(this.store);
    } catch (error) {
      this.end(`it could not be stored (${reasonOf(error)})`);
    }
  }
}
