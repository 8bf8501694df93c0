import {
  EventMask,
  type FieldValue,
  type Fields,
  FULL_SNAPSHOT,
  type PageContext,
  recordActivity,
  recordPerformance,
  reportMaskedValues,
  type Secrets,
  Typing,
} from "@playhead/capture/parts";
import type { EventType } from "@playhead/recording";
import { guarded, listen } from "./guard";
import { EchoMask } from "./mask/echoes";
import { Allowance } from "./record/allowance";
import { recordConsole } from "./record/console";
import { recordFetch } from "./record/fetch";
import { Frames } from "./record/frames";
import { Replay } from "./record/replay";
import { requestLog } from "./record/requests";
import { recordRoutes } from "./record/routes";
import { sizeOf } from "./record/size";
import { recordXhr } from "./record/xhr";
import { Backlog, type SegmentEvent } from "./send/backlog";
import { Coverage } from "./send/coverage";
import type { Outbox, Verdict } from "./send/outbox";
import { Segments } from "./send/segments";
import type { Session } from "./session/sessions";
import type { Tab } from "./session/tabs";
import type { Settings } from "./settings";

/** More would not fit, compressed, into what a closing page may send. */
const EARLY_BATCH_BYTES = 400_000;
/** Of each channel but the replay. */
const BYTES_PER_SECOND = 50_000;
const BURST_BYTES = 1_000_000;

export interface RecorderOptions {
  settings: Settings;
  outbox: Outbox;
  tags: Map<string, string>;
  secrets: Secrets;
  /** Whether the page's load is reported, although it came before the start. */
  ownsLoad: boolean;
  /** Of the addresses that the SDK itself calls. */
  ownPrefix: string;
  onError(): void;
  onVerdict(verdict: Verdict): void;
}

/** Records one page for one session. */
export class Recorder {
  private readonly stopper = new AbortController();
  private readonly coverage = new Coverage();
  private readonly backlog = new Backlog();
  private readonly allowances: Partial<Record<EventType, Allowance>> = {};
  private readonly typing: Typing;
  private readonly segments: Segments;
  private readonly replay?: Replay;
  private readonly environment = {
    source: "sdk",
    userAgent: navigator.userAgent,
    viewport: { width: innerWidth, height: innerHeight },
  };
  private readonly consentedAt = performance.now();
  private startedAt?: number;
  private isStopped = false;

  constructor(
    public session: Session,
    readonly tab: Tab,
    private readonly options: RecorderOptions,
  ) {
    const { settings, secrets, outbox } = options;
    const echoes = new EchoMask(secrets);
    this.typing = new Typing(secrets);
    this.segments = new Segments(tab, this.backlog, outbox, {
      mask: new EventMask(echoes, settings.privacy),
      url: () => echoes.pageAddress(),
      facts: () => this.facts(),
      onVerdict: (verdict) => this.noteVerdict(verdict),
    });
    if (settings.invalid) this.coverage.lose("selectors");
    if (!this.isSending) this.coverage.lose("before-error");

    const context = this.context();
    const frames = new Frames(context, this.coverage);
    const values = reportMaskedValues({ ...context, listen: frames.listen });
    const log = requestLog(context, options.ownPrefix);
    // A page may have frozen or removed what one of these needs.
    guarded(recordRoutes)(context);
    guarded(recordActivity)(context);
    guarded(recordPerformance)(context, options.ownsLoad);
    guarded(recordConsole)(context, options.onError);
    guarded(recordFetch)(context, log);
    guarded(recordXhr)(context, log);
    if (settings.invalid === "block") return;
    this.replay = new Replay(context, values, frames, {
      coverage: this.coverage,
      hasRoom: () => !outbox.isFull,
      add: (event, size) => this.keep({ timestamp: event.timestamp, type: "replay", data: { ...event } }, size),
    });
  }

  /** Takes up what any tab has changed. */
  follow(session: Session): void {
    const isReleased = this.session.mode !== session.mode;
    this.session = session;
    if (isReleased) this.send();
  }

  tick(): void {
    if (this.isSending) this.send();
    else if (this.backlog.keepLastMinute()) this.replay?.takeSnapshot();
  }

  sendNow(isFinal = false): void {
    if (!this.isSending) return;
    this.replay?.finishSnapshot();
    this.segments.packNow(isFinal);
  }

  noteVisibility(): void {
    this.add("activity", { action: "visibility", state: document.visibilityState });
    // A phone may end a hidden page without another word.
    if (document.hidden) this.sendNow();
  }

  /** The page is closing, so this is the last chance to send. */
  leave(): void {
    const { outbox } = this.options;
    this.stopper.abort();
    this.add("activity", { action: "document-unload" });
    this.sendNow(true);
    // If no next page comes, this small segment shows the server the gap.
    if (!outbox.rush(true)) this.sendNow(true);
    if (outbox.handOver()) return;
    // Only now is the loss known, and the segment that reports it must be handed over too.
    this.coverage.lose("closing");
    this.sendNow(true);
    outbox.handOver();
  }

  /** What was recorded after `untilMs` is not sent, and with 0 nothing is. */
  stop(untilMs: number): void {
    this.stopper.abort();
    this.isStopped = true;
    this.backlog.dropAfter(untilMs);
    if (untilMs > 0) this.sendNow();
    this.segments.close();
  }

  private get isSending(): boolean {
    return this.session.mode === "whole";
  }

  private send(): void {
    if (this.isSending && !this.options.outbox.isFull) this.segments.packSoon();
  }

  private context(): PageContext {
    const { privacy, masked, blocked } = this.options.settings;
    const { signal } = this.stopper;
    const take = guarded((type: Parameters<PageContext["send"]>[0], data: object, at?: number) => {
      if (type === "field-values") (data as FieldValue[]).forEach((value) => this.typing.note(value));
      else if (type === "replay-unavailable") this.coverage.lose("replay-failure");
      else return this.add(type as EventType, data as Fields, at);
      return true;
    });
    return {
      privacy,
      masked,
      blocked,
      frames: true,
      signal,
      send: (type, data, at) => take(type, data, at) ?? false,
      listen: (name, listener) => listen(name, listener, signal),
    };
  }

  /** `at` is on the clock of `performance.now()`, which stands still while the machine sleeps. */
  private add(type: EventType, data: Fields, at?: number): boolean {
    // The browser remembers the page's load and the first input. What the visitor did before consenting is not reported.
    if (this.options.settings.requireConsent && "interactionId" in data && Number(at) < this.consentedAt) return false;
    const size = sizeOf(data);
    const allowance = (this.allowances[type] ??= new Allowance(BYTES_PER_SECOND, BURST_BYTES));
    if (!allowance.spend(size)) return this.coverage.lose("flood");
    const now = Date.now();
    // The server gives a page load the entries that follow its `document-start`.
    this.startedAt ??= now;
    const timestamp = at === undefined ? now : Math.max(now - Math.round(performance.now() - at), this.startedAt);
    return this.keep({ timestamp, type, data }, size);
  }

  /** Gives false if the event is lost. */
  private keep(event: SegmentEvent, size: number): boolean {
    if (this.isStopped) return false;
    if (this.options.outbox.isFull) return this.coverage.lose("queue");
    this.backlog.push(event, size);
    // A snapshot is too large for a closing page to send, and a visit may be short.
    if (event.data.type === FULL_SNAPSHOT || this.backlog.size > EARLY_BATCH_BYTES) this.send();
    return true;
  }

  private facts(): object {
    const { settings, tags, secrets } = this.options;
    if (secrets.hasOverflowed) this.coverage.lose("echoes");
    return {
      subjectId: this.session.subjectId,
      tags: Object.fromEntries(tags),
      privacy: settings.privacy,
      coverage: this.coverage.entries,
      environment: this.environment,
    };
  }

  private noteVerdict(verdict: Verdict): void {
    if (verdict === "bad") {
      this.coverage.lose("refusal");
      this.replay?.restartLater();
    }
    this.options.onVerdict(verdict);
  }
}
