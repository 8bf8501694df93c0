import { Secrets } from "@playhead/capture/parts";
import type { Options } from "./api";
import { Endpoint } from "./endpoint";
import { guarded, listen } from "./guard";
import { Recorder } from "./recorder";
import { Leftovers } from "./send/leftovers";
import { Outbox, type Verdict } from "./send/outbox";
import { type Session, Sessions } from "./session/sessions";
import { Tabs } from "./session/tabs";
import { fetchSettings, type Settings } from "./settings";
import { Timer } from "./slices";
import { addTags, checkedSubject } from "./visitor";

const BATCH_MS = 5000;
const ACTIVITY_STEP_MS = 1000;
const HANDOVER_STEP_MS = 50;
const HANDOVER_TRIES = 20;
/** The server lets a browser cache its settings for this long. */
const SETTINGS_MS = 60_000;
/** What the visitor does. A page that only changes by itself is idle. */
const ACTIVITY = ["pointerdown", "pointermove", "keydown", "wheel", "input"] as const;

/** Decides whether this page is recorded, and in which session. */
export class Controller {
  private readonly endpoint: Endpoint;
  private readonly outbox: Outbox;
  private readonly sessions: Sessions;
  private readonly tabs: Tabs;
  private readonly tags = new Map<string, string>();
  /** They outlast a session, as their echoes in the page do. */
  private readonly secrets = new Secrets();
  private readonly handover = new Timer();
  private settings?: Settings;
  private askedAt = -Infinity;
  private activeAt = 0;
  private recorder?: Recorder;
  private wish?: "start" | "stop";
  private isRefused = false;
  private isLeft = false;
  private wasRecording = false;
  private hasTakenOver = false;
  /** Whether the next recorder may report the page's load. Only the first does. */
  private ownsLoad = true;
  private subjectId?: string;
  private isSubjectNew = false;

  constructor(private readonly options: Options) {
    // Several projects may record one origin. The key is public, but scanners take it for a secret.
    const prefix = `playhead.${options.key.slice(-8)}.`;
    this.endpoint = new Endpoint(options);
    this.outbox = new Outbox(this.endpoint, new Leftovers(prefix));
    this.sessions = new Sessions(prefix);
    this.tabs = new Tabs(prefix);
    this.setTags({ release: options.release || null });
    this.watchPage();
    // The calls that follow `init` come first.
    queueMicrotask(guarded(() => this.update(true)));
  }

  get sessionId(): string | undefined {
    return this.recorder?.session.id;
  }

  start(): void {
    this.wish = "start";
    this.update(true);
  }

  stop(forget: boolean): void {
    this.wish = "stop";
    this.ownsLoad = false;
    this.endRecorder(forget ? 0 : Infinity);
    if (!forget) return;
    this.outbox.forget();
    this.sessions.forget();
    this.tabs.forget();
  }

  identify(given: unknown): void {
    // As from `user?.id`, while the user is still being loaded.
    if (given === undefined) return;
    this.subjectId = checkedSubject(given) ?? undefined;
    this.isSubjectNew = true;
    this.update(true);
  }

  setTags(tags: Record<string, unknown>): void {
    addTags(this.tags, tags);
  }

  async flush(): Promise<void> {
    this.update(false);
    this.recorder?.sendNow();
    await this.outbox.emptied();
  }

  private watchPage(): void {
    const noteActivity = ({ isTrusted }: Event): void => {
      if (isTrusted && Math.abs(Date.now() - this.activeAt) >= ACTIVITY_STEP_MS) this.update(true);
    };
    for (const name of ACTIVITY) listen(name, noteActivity);
    listen("prerenderingchange", () => this.update(true));
    listen("visibilitychange", () => {
      this.update(!document.hidden);
      this.recorder?.noteVisibility();
      if (document.hidden) this.outbox.rush(this.isLeft);
    });
    listen("pagehide", () => {
      this.update(false);
      this.isLeft = true;
      this.wasRecording = Boolean(this.recorder);
      this.handover.clear();
      if (this.recorder) this.recorder.leave();
      else this.outbox.handOver();
      // This parks the tab, and so tells a waiting page that the leftovers are there.
      this.endRecorder();
    });
    listen("pageshow", ({ persisted }) => persisted && this.comeBack(HANDOVER_TRIES));
    listen("storage", ({ key, newValue }) => {
      if (key !== this.sessions.stored.name) return;
      if (newValue === null) this.stop(true);
      else this.update(false);
    });
    const tick = (): void => {
      if (this.recorder) this.update(false);
      this.recorder?.tick();
    };
    setInterval(guarded(tick), BATCH_MS);
  }

  /** A page from the browser's cache may be shown before the page that it replaces has parked the tab. */
  private comeBack(tries: number): void {
    const isAwaited = tries > 0 && this.wasRecording && !this.tabs.isParked;
    if (isAwaited) return this.handover.set(() => this.comeBack(tries - 1), HANDOVER_STEP_MS);
    this.isLeft = this.hasTakenOver = false;
    this.update(true);
  }

  /** Only a tab that the visitor uses begins or joins a session. Any tab leaves one that is over. */
  private update(isActive: boolean): void {
    if (isActive) this.activeAt = Date.now();
    const isPrerendered = (document as { prerendering?: boolean }).prerendering;
    if (this.wish === "stop" || this.isRefused || this.isLeft || isPrerendered) return;
    if (!this.wish && (this.options.requireConsent || this.settings?.requireConsent)) return;
    if (!this.settings) return isActive ? this.loadSettings() : undefined;
    if (!this.hasTakenOver) this.outbox.takeOver();
    this.hasTakenOver = true;

    let session = this.sessions.current();
    if (this.recorder && this.recorder.session.id !== session?.id)
      this.endRecorder(this.sessions.endOf(this.recorder.session) || Infinity);
    if (isActive) {
      if (!session && this.areSettingsOld()) return this.loadSettings();
      session = this.joined(session, this.settings);
    }
    if (session?.id !== this.sessionId) this.endRecorder();
    if (session?.mode === "off") this.endRecorder(0);
    else if (session && isActive) this.recorder ??= this.newRecorder(session, this.settings);
    if (session) this.recorder?.follow(session);
  }

  private areSettingsOld(): boolean {
    return Math.abs(Date.now() - this.askedAt) >= SETTINGS_MS;
  }

  /** After a failure, the visitor's activity asks again. */
  private loadSettings(): void {
    if (!this.areSettingsOld()) return;
    this.askedAt = Date.now();
    this.settings = undefined;
    void fetchSettings(this.endpoint, this.options).then(
      guarded((settings) => {
        this.askedAt = Date.now();
        this.settings = settings;
        this.update(true);
      }),
    );
  }

  /** The session of whoever this page has identified. */
  private joined(current: Session | undefined, settings: Settings): Session {
    const { sessions, isSubjectNew } = this;
    const before = sessions.stored.get()?.subjectId;
    // Another tab has signed this page's person out.
    if (!isSubjectNew && before !== this.subjectId) this.subjectId = undefined;
    this.isSubjectNew = false;
    const { subjectId } = this;
    if (!current || (isSubjectNew && before !== undefined && before !== subjectId))
      return sessions.begin(settings, subjectId);
    sessions.noteActivity();
    if (!isSubjectNew) return current;
    sessions.change(current.id, { subjectId });
    return { ...current, subjectId };
  }

  private newRecorder(session: Session, settings: Settings): Recorder {
    const { outbox, tags, secrets, ownsLoad } = this;
    this.ownsLoad = false;
    return new Recorder(session, this.tabs.take(session.id), {
      settings,
      outbox,
      tags,
      secrets,
      ownsLoad,
      ownPrefix: this.endpoint.prefix,
      onError: () => this.noteError(session.id),
      onVerdict: (verdict) => this.obey(verdict, session.id),
    });
  }

  /** What was recorded after `untilMs` is not sent. */
  private endRecorder(untilMs = Infinity): void {
    const { recorder } = this;
    this.recorder = undefined;
    recorder?.stop(untilMs);
    if (recorder) this.tabs.park(recorder.tab);
  }

  private noteError(sessionId: string): void {
    if (this.sessions.current()?.mode !== "on-error") return;
    this.sessions.change(sessionId, { mode: "whole" });
    this.update(false);
  }

  private obey(verdict: Verdict, sessionId: string): void {
    if (verdict === "stored" || verdict === "bad") return;
    this.isRefused ||= verdict === "refused";
    if (verdict === "erased") this.sessions.change(sessionId, { mode: "off" });
    if (verdict === "over") this.sessions.change(sessionId, { startedAt: 0 });
    if (this.isRefused || sessionId === this.sessionId) this.endRecorder(0);
    this.outbox.drop(this.isRefused ? undefined : sessionId);
  }
}
