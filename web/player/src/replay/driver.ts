import type { RecordingEvent } from "@playhead/recording";
import { asStored, lenderOf } from "../model/borrowed";
import { cut, messageOf } from "../model/format";
import { type Size, type Snapshot, tabAt, urlAt } from "../model/outline";
import { countUntil, lastUntil } from "../model/sorted";
import { Store } from "../model/store";
import { isCarried, windowIdOf } from "../model/tabs";
import type { Reel, Viewing } from "../model/viewing";
import { type Work, runInSlices } from "../model/work";
import { PageAssets } from "./assets";
import { AssetLibrary } from "./assets/library";
import type { BlockedAsset } from "./blocked";
import { ReplayedPage } from "./page";
import { positionAhead } from "./pointer";

export interface BrokenEvent {
  seq: number;
  atMs: number;
  cause: string;
}

export interface ReplayState {
  /** Absent until the first frame is built. */
  size: Size | undefined;
  blocked: BlockedAsset[];
  /** The first of those met so far. */
  broken: BrokenEvent | undefined;
  brokenCount: number;
  /** The snapshot at the playhead could not be built. */
  isUnbuilt: boolean;
}

/** A longer step is a seek, and is not animated. */
const LONGEST_LIVE_STEP_MS = 1000;
/** So many events are searched for the next batch of pointer positions. */
const POINTER_LOOKAHEAD = 200;
/** As long as a slice can be without making a long task, since the page may be laid out after each. */
const SEEK_SLICE_MS = 40;
const LONGEST_CAUSE = 200;

/** Keeps the replayed page at the playhead. */
export class ReplayDriver extends Store<ReplayState> {
  page: ReplayedPage | undefined;
  readonly library: AssetLibrary;
  /** The revision of the library that the page has been checked against. */
  private assetRevision = 0;
  private root: HTMLElement | undefined;
  private reel: Reel | undefined;
  private snapshot: Snapshot | undefined;
  /** The page was played into this reel from the one before, so it already has what the carried events bring. */
  private hasPlayedOn = false;
  /** The first event that is not yet applied. */
  private nextSeq = 0;
  private shown = { atMs: NaN, playing: false, revision: 0 };
  private readonly brokenEvents = new Set<string>();
  private abandon = (): void => undefined;

  constructor(private readonly viewing: Viewing) {
    super({ size: undefined, blocked: [], broken: undefined, brokenCount: 0, isUnbuilt: false });
    this.library = new AssetLibrary(viewing.lookups.loadAssets, () => this.refresh());
  }

  /** Gives a function that ends the replay. */
  attach(root: HTMLElement): () => void {
    const unsubscribes = [this.viewing.clock, this.viewing].map((store) => store.subscribe(() => this.follow(root)));
    this.root = root;
    this.follow(root);
    return () => {
      this.root = undefined;
      unsubscribes.forEach((unsubscribe) => unsubscribe());
      this.abandon();
      this.page?.remove();
      [this.page, this.snapshot, this.shown] = [undefined, undefined, { ...this.shown, atMs: NaN }];
      this.viewing.clock.update({ waiting: false });
    };
  }

  /** For when more of the recording has been read, or more assets have. */
  refresh(): void {
    this.shown = { ...this.shown, revision: NaN };
    if (this.root) this.follow(this.root);
  }

  private follow(root: HTMLElement): void {
    const { clock } = this.viewing;
    const [{ atMs, playing, waiting }, before] = [clock.state, this.shown];
    const { revision } = this.viewing.state;
    if (atMs === before.atMs && playing === before.playing && revision === before.revision) return;
    this.shown = { atMs, playing, revision };
    const isLive = playing && before.playing && !waiting && Math.abs(atMs - before.atMs) < LONGEST_LIVE_STEP_MS;
    let isDone = false;
    this.abandon();
    const reel = this.viewing.reelAt(atMs);
    if (reel === "unread") return clock.update({ waiting: true });
    this.abandon = runInSlices(
      this.catchUp(root, reel, atMs, isLive),
      () => {
        isDone = true;
        if (this.page) this.viewing.noteFrame();
        this.publish();
        void this.library.askForMissing();
        clock.update({ waiting: false });
      },
      SEEK_SLICE_MS,
    );
    if (!isDone) clock.update({ waiting: true });
  }

  private *catchUp(root: HTMLElement, reel: Reel | undefined, atMs: number, isLive: boolean): Work<void> {
    const tab = reel && tabAt(reel.outline, atMs);
    const snapshot = tab && lastUntil(tab.snapshots, atMs);
    if (!snapshot) return;
    const { events } = reel.recording;
    const isOwn = (event: RecordingEvent): boolean => event.type === "replay" && windowIdOf(event) === tab.windowId;
    this.library.use(reel.recording, lenderOf(events[snapshot.seq])?.recordingId ?? reel.recording.id);
    // What comes late is shown from the snapshot on, as it would be after a seek.
    if (this.assetRevision !== this.library.revision && this.page?.assets.contents.isOutdated)
      this.snapshot = undefined;
    this.assetRevision = this.library.revision;
    if (isLive) yield* this.playOn(reel, snapshot, isOwn);
    const endSeq = countUntil(events, atMs);
    const isSameSnapshot = reel.key === this.reel?.key && snapshot.seq === this.snapshot?.seq;
    const hasGoneBack = (): boolean => events.slice(endSeq, this.nextSeq).some(isOwn);
    const page = this.page && isSameSnapshot && !hasGoneBack() ? this.page : this.rebuild(root, reel, snapshot);
    this.reel = reel;
    if (this.state.isUnbuilt) return;
    yield* this.applyUntil(endSeq, isOwn, isLive);
    const pointerAhead = positionAhead(events.slice(endSeq, endSeq + POINTER_LOOKAHEAD).filter(isOwn), atMs);
    const showing = { isLive, isPlaying: this.shown.playing, pointerAhead };
    this.attempt(events[endSeq - 1] ?? snapshot, () => page.flush(showing));
  }

  /** Goes from one recording of a tab into the next without a rebuild, which would stall and lose the pointer. */
  private *playOn(next: Reel, snapshot: Snapshot, isOwn: (event: RecordingEvent) => boolean): Work<void> {
    const [former, first] = [this.reel, next.recording.events[snapshot.seq]];
    if (!former || next.follows !== former.key || !first || !isCarried(first) || this.state.isUnbuilt) return;
    if (this.snapshot?.seq !== former.outline.snapshots.at(-1)?.seq) return;
    yield* this.applyUntil(former.recording.events.length, isOwn, true);
    [this.reel, this.snapshot, this.nextSeq, this.hasPlayedOn] = [next, snapshot, snapshot.seq + 1, true];
  }

  private *applyUntil(endSeq: number, isOwn: (event: RecordingEvent) => boolean, isLive: boolean): Work<void> {
    while (this.nextSeq < endSeq) {
      const event = this.reel?.recording.events[this.nextSeq++];
      if (!event || !isOwn(event) || (this.hasPlayedOn && isCarried(event))) continue;
      this.attempt(event, () => this.page?.apply(event.data, isLive));
      if (this.nextSeq < endSeq) yield;
    }
  }

  private rebuild(root: HTMLElement, reel: Reel, snapshot: Snapshot): ReplayedPage {
    this.page?.remove();
    const assets = new PageAssets(this.library, urlAt(reel.outline, snapshot.atMs));
    const page = new ReplayedPage(root, snapshot.size, assets, () => this.state.size && this.publish(), this.page);
    [this.page, this.snapshot, this.nextSeq, this.hasPlayedOn] = [page, snapshot, snapshot.seq + 1, false];
    this.reel = reel;
    const isBuilt = this.attempt(snapshot, () => page.build(reel.recording.events[snapshot.seq]?.data));
    this.update({ isUnbuilt: !isBuilt });
    return page;
  }

  private attempt({ seq, atMs }: { seq: number; atMs: number }, play: () => void): boolean {
    try {
      play();
      return true;
    } catch (error) {
      const event = this.reel?.recording.events[seq];
      const cause = cut(messageOf(error), LONGEST_CAUSE);
      const broken = this.state.broken ?? { seq: event ? asStored(event).seq : seq, atMs, cause };
      this.update({ broken, brokenCount: this.brokenEvents.add(`${this.reel?.key} ${seq}`).size });
      return false;
    }
  }

  private publish(): void {
    if (this.page) this.update({ size: this.page.size, blocked: this.page.assets.blocked.list() });
  }
}
