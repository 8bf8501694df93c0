import type { Recording, RecordingEvent, RedactionReport } from "@playhead/recording";
import type { Blanks, Reason } from "../blanks";
import { asStored, lenderOf } from "../borrowed";
import type { Lookups } from "../lookups";
import type { Moment, SessionMoment } from "../moment";
import { holdsFirstFrame, urlAt } from "../outline";
import { type Span, clamp, lastUntil } from "../sorted";
import { type Timeline, buildTimeline } from "../timeline";
import { type Reel, type Selection, Viewing } from "../viewing";
import { runInSlices } from "../work";
import { type Turn, attentionOf, idleOf, turnsOf } from "./attention";
import { NO_RECORDING, type ReadPart, forFeed, jointReport } from "./merge";
import { type Lane, type ListedRecording, type Part, type Plan, type SessionListing, planOf } from "./plan";
import { type SessionReel, listedBlankAt, reelOf } from "./reels";
import { type ReadRecording, Shelf } from "./shelf";
import { pictureParts, rivalParts, windowAround } from "./window";

export interface SessionReader {
  read: ReadRecording;
  /** The first events of a recording that is large enough for that to save time. */
  readOpening?(recording: ListedRecording): Promise<RecordingEvent[]> | undefined;
}

/** The events of the recordings near the playhead. */
export interface SessionFeed {
  timeline: Timeline;
  redactions: RedactionReport | undefined;
  ids: ReadonlySet<string>;
}

/** The window is chosen again once the playhead has moved this far, or the picture needs other recordings. */
const WINDOW_STEP_MS = 1000;
const NO_LANE: Reason = { title: "Nothing to play", detail: "The session has no recording." };

/** A session being looked at. Its `recording` is the feed's, and changes as the playhead moves. */
export class SessionViewing extends Viewing {
  plan: Plan;
  pinnedTabId: string | undefined;
  feed: SessionFeed | undefined;
  idle: Span[] = [];
  readonly shelf: Shelf;
  private turns: Turn[] = [];
  private reel: SessionReel | undefined;
  private opening: { id: string; untilMs: number; recording?: Recording } | undefined;
  private chosen = { atMs: NaN, needs: "" };
  private feedWork = { reads: [] as ReadPart[], abandon: (): void => undefined };
  /** The event that a link names, until its recording is in the feed. */
  private awaited: SessionMoment | undefined;
  /** Where the playhead was put for want of a time. It moves on to the first snapshot once that is known. */
  private startMs: number | undefined;
  private stage: "stopped" | "first frame" | "whole" = "stopped";

  constructor(
    private listing: SessionListing,
    private readonly reader: SessionReader,
    initial: SessionMoment = {},
    lookups: Lookups = {},
  ) {
    super(NO_RECORDING, {}, lookups);
    this.plan = planOf(listing);
    this.shelf = new Shelf(reader.read, () => this.revise());
    this.clock.extend(this.plan.durationMs, this.plan.isRunning);
    this.survey();
    this.goTo(initial);
    if (initial.atMs === undefined) this.startMs = this.clock.state.atMs;
  }

  /** Reads what the first frame needs. Gives a function that ends all reading. */
  start(): () => void {
    this.stage = "first frame";
    void this.readOpening();
    this.revise();
    const unsubscribe = this.clock.subscribe(() => this.fitWindow());
    return () => {
      unsubscribe();
      this.stage = "stopped";
      this.shelf.keep([], 0);
      this.feedWork.abandon();
    };
  }

  /** The first frame shows, so the rest of the window may now be read. */
  widen(): void {
    if (this.stage !== "first frame") return;
    this.stage = "whole";
    this.revise();
  }

  relist(listing: SessionListing): void {
    if (listing === this.listing) return;
    const former = this.plan;
    [this.listing, this.plan] = [listing, planOf(listing)];
    // A late segment may move the start, and the playhead stays on what it showed.
    const shiftMs = former.parts.length > 0 ? former.originMs - this.plan.originMs : 0;
    // Playing the wait for a new recording again would only put a live reader further behind.
    const newsMs = this.plan.parts.find(({ toMs }) => toMs > former.durationMs + shiftMs)?.fromMs;
    this.survey();
    this.clock.extend(this.plan.durationMs, this.plan.isRunning, { shiftMs, newsMs });
    this.revise();
  }

  /** Without a tab, the picture follows the one in use. */
  pin(tabId: string | undefined): void {
    this.pinnedTabId = tabId;
    this.revise();
  }

  /** Pauses there. */
  goTo(moment: SessionMoment): void {
    const part = this.plan.parts.find(({ id }) => id === moment.recordingId);
    this.awaited = moment.seq === undefined ? undefined : moment;
    this.show({ atMs: moment.atMs ?? (part && part.fromMs + (moment.inRecordingMs ?? 0)) });
    // A moment that is given within a recording is of that recording's tab.
    this.pin(moment.tabId ?? (moment.atMs === undefined && this.plan.lanes.length > 1 ? part?.tabId : undefined));
    this.openAwaited();
  }

  /** A moment of the feed's recording, in terms that last. */
  lasting({ atMs, seq }: Moment): SessionMoment {
    const event = seq === undefined ? undefined : this.recording.events[seq];
    const named = event && { recordingId: lenderOf(event)?.recordingId, seq: asStored(event).seq };
    return { atMs, tabId: this.pinnedTabId, ...named };
  }

  /** The recording whose picture shows at that time, and the time on its own clock. */
  placeOf(atMs: number): { recordingId: string; atMs: number; redactions?: RedactionReport } | undefined {
    const lane = this.laneAt(atMs);
    const part = lane && this.pictureAt(lane, atMs)[0];
    const redactions = part && this.shelf.held.get(part.id)?.redactions;
    return part && { recordingId: part.id, atMs: clamp(atMs - part.fromMs, 0, part.durationMs), redactions };
  }

  laneAt(atMs: number): Lane | undefined {
    const { lanes } = this.plan;
    return lanes.find(({ tabId }) => tabId === this.pinnedTabId) ?? lastUntil(this.turns, atMs)?.lane ?? lanes[0];
  }

  override get hasReplay(): boolean {
    return true;
  }

  override reelAt(atMs: number): Reel | "unread" | undefined {
    return this.unreadableAt(atMs) ? undefined : (this.readReelAt(atMs) ?? "unread");
  }

  override replayBlanks(): Blanks {
    return { all: [], at: (atMs) => this.unreadableAt(atMs) ?? this.readReelAt(atMs)?.blanks.at(atMs) };
  }

  override urlAt(atMs: number): string {
    const [lane, reel] = [this.laneAt(atMs), this.readReelAt(atMs)];
    return (reel && urlAt(reel.outline, atMs)) ?? (lane && (this.pictureAt(lane, atMs)[0] ?? lane.parts[0])?.url) ?? "";
  }

  override tabLabelAt(atMs: number): string | undefined {
    const [lane, { lanes }] = [this.laneAt(atMs), this.plan];
    if (!lane || lanes.length < 2) return undefined;
    return `${lane.name} of ${lanes.length}${lane.tabId === this.pinnedTabId ? ", pinned" : ""}`;
  }

  private unreadableAt(atMs: number): Reason | undefined {
    const lane = this.laneAt(atMs);
    if (!lane) return NO_LANE;
    const parts = this.pictureAt(lane, atMs);
    return listedBlankAt(lane, parts[0], atMs) ?? parts.flatMap(({ id }) => this.shelf.failures.get(id) ?? [])[0];
  }

  /** While a new page loads, the one before it stays, as in the visitor's browser. */
  private pictureAt(lane: Lane, atMs: number): Part[] {
    const parts = pictureParts(lane, atMs);
    const [base] = parts;
    if (!base || base.fromMs + (this.shelf.attention.get(base.id)?.snapshotMs ?? 0) <= atMs) return parts;
    const earlier = pictureParts(lane, base.fromMs - 1);
    return earlier.length > 0 ? earlier : parts;
  }

  private readReelAt(atMs: number): SessionReel | undefined {
    const [lane, { shelf, opening }] = [this.laneAt(atMs), this];
    if (!lane || this.rivalsAt(lane, atMs).some(({ id }) => shelf.awaits(id))) return undefined;
    const recordingOf = ({ id }: Part): Recording | undefined =>
      shelf.held.get(id)?.recording ?? (opening?.id === id && atMs < opening.untilMs ? opening.recording : undefined);
    const reel = reelOf(this.plan, lane, this.pictureAt(lane, atMs), recordingOf, this.reel);
    this.reel = reel ?? this.reel;
    return reel;
  }

  private rivalsAt(lane: Lane, atMs: number): Part[] {
    if (lane.tabId === this.pinnedTabId) return [];
    return rivalParts(this.plan, lane, atMs).filter(({ id }) => !this.shelf.attention.has(id));
  }

  /** If it cannot be read or holds no frame, the whole recording is read in its place. */
  private async readOpening(): Promise<void> {
    const { atMs } = this.clock.state;
    const lane = this.laneAt(atMs);
    const part = lane && this.pictureAt(lane, atMs)[0];
    const events = part?.isReadable && part.fromMs === atMs ? this.reader.readOpening?.(part) : undefined;
    if (!part || !events) return;
    this.opening = { id: part.id, untilMs: atMs + 1 };
    const recording = { ...NO_RECORDING, events: await events.catch(() => []) };
    const untilMs = atMs + (recording.events.at(-1)?.atMs ?? 0);
    this.opening = holdsFirstFrame(recording) ? { id: part.id, untilMs, recording } : undefined;
    this.revise();
  }

  /** Takes in a change of the plan, the pin or the shelf. */
  private revise(): void {
    if (this.stage === "stopped") return;
    this.survey();
    this.startAtSnapshot();
    this.chosen = { atMs: NaN, needs: "" };
    this.fitWindow();
    this.update({ revision: this.state.revision + 1 });
  }

  private startAtSnapshot(): void {
    const [{ atMs }, lane] = [this.clock.state, this.laneAt(this.clock.state.atMs)];
    const base = lane && atMs === this.startMs ? pictureParts(lane, atMs)[0] : undefined;
    if (!base) return;
    const opened = this.opening?.recording && attentionOf(this.opening.recording.events);
    const snapshotMs = (this.shelf.attention.get(base.id) ?? opened)?.snapshotMs;
    if (snapshotMs === undefined) return;
    this.startMs = undefined;
    this.clock.seek(Math.max(atMs, base.fromMs + snapshotMs));
  }

  private survey(): void {
    this.turns = turnsOf(this.plan, this.shelf.attention);
    this.idle = idleOf(this.plan, this.shelf.attention);
    this.clock.setIdle(this.idle);
  }

  private fitWindow(): void {
    const { atMs } = this.clock.state;
    const lane = this.laneAt(atMs);
    const forPicture = lane ? [...this.pictureAt(lane, atMs), ...this.rivalsAt(lane, atMs)] : [];
    const openedId = this.stage === "first frame" && atMs < (this.opening?.untilMs ?? 0) ? this.opening?.id : undefined;
    const needed = forPicture.filter(({ id, isReadable }) => isReadable && id !== openedId);
    const needs = needed.map(({ id }) => id).join();
    if (needs === this.chosen.needs && Math.abs(atMs - this.chosen.atMs) < WINDOW_STEP_MS) return;
    this.chosen = { atMs, needs };
    const wanted =
      this.stage === "whole"
        ? windowAround(this.plan, atMs, needed)
        : [...needed, ...this.plan.parts.filter(({ id }) => this.shelf.held.has(id))];
    this.shelf.keep(
      wanted.map(({ id }) => id),
      needed.length,
    );
    if (this.stage === "whole" && !needed.some(({ id }) => this.shelf.awaits(id))) this.refeed();
  }

  /** The former feed stays until the new one is whole, so that its rows and its recording always agree. */
  private refeed(): void {
    const { parts, lanes, originMs, durationMs } = this.plan;
    const reads = parts.flatMap((part) => {
      const read = this.shelf.held.get(part.id);
      return read ? { ...read, part } : [];
    });
    const keyOf = (reads: ReadPart[]): string => reads.map(({ part }) => `${part.id}@${part.fromMs}`).join();
    if (keyOf(reads) === keyOf(this.feedWork.reads)) return;
    this.feedWork.abandon();
    const recording = forFeed(reads, { startedAt: new Date(originMs).toJSON(), durationMs, url: parts[0]?.url ?? "" });
    const work = (this.feedWork = { reads, abandon: (): void => undefined });
    work.abandon = runInSlices(buildTimeline(recording), (timeline) => {
      const selection = this.selectionIn(recording);
      const ids = new Set(reads.map(({ part }) => part.id));
      this.recording = recording;
      this.tabNames = new Map(lanes.length > 1 ? lanes.map(({ tabId, name }) => [tabId, name]) : []);
      this.feed = reads.length > 0 ? { timeline, redactions: jointReport(reads), ids } : undefined;
      this.update({ selection, revision: this.state.revision + 1 });
      this.openAwaited();
    });
  }

  /** The open event under its number in another recording. Absent if that one lacks it. */
  private selectionIn({ events }: Recording): Selection | undefined {
    const { selection } = this.state;
    const open = selection && this.recording.events[selection.seq];
    if (!open) return selection;
    const same = events.find((event) => asStored(event) === asStored(open));
    return same && { seq: same.seq, atMs: same.atMs, isRenumbered: true };
  }

  private openAwaited(): void {
    const { recordingId = "", seq, atMs } = this.awaited ?? {};
    if (!this.feed?.ids.has(recordingId)) return;
    this.awaited = undefined;
    // The reader may have moved on meanwhile.
    if (this.clock.state.playing || (atMs !== undefined && Math.abs(atMs - this.clock.state.atMs) > 1)) return;
    const event = this.recording.events.find(
      (it) => lenderOf(it)?.recordingId === recordingId && asStored(it).seq === seq,
    );
    if (event) this.open(event.seq);
  }
}
