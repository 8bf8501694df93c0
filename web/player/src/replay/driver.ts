import type { RecordingEvent } from "@playhead/recording";
import { EventType } from "@rrweb/types";
import { cut, messageOf } from "../model/format";
import { fieldsOf, itemsOf, numberOf } from "../model/json";
import { type Size, type Snapshot, tabAt } from "../model/outline";
import { countUntil, lastUntil } from "../model/sorted";
import { Store } from "../model/store";
import { windowIdOf } from "../model/tabs";
import type { Viewing } from "../model/viewing";
import { type Work, runInSlices } from "../model/work";
import type { BlockedAsset } from "./blocked";
import { POINTER_MOVES, ReplayedPage } from "./page";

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
/** rrweb reports pointer positions in batches, some time after they were visited. */
const POINTER_DELAY_MS = 600;
const POINTER_LOOKAHEAD = 200;
/** As long as a slice can be without making a long task, since the page may be laid out after each. */
const SEEK_SLICE_MS = 40;
const LONGEST_CAUSE = 200;

/** Keeps the replayed page at the playhead. */
export class ReplayDriver extends Store<ReplayState> {
  page: ReplayedPage | undefined;
  private snapshot: Snapshot | undefined;
  /** The first event that is not yet applied. */
  private nextSeq = 0;
  private shown = { atMs: NaN, playing: false };
  private readonly brokenSeqs = new Set<number>();
  private abandon = (): void => undefined;

  constructor(private readonly viewing: Viewing) {
    super({ size: undefined, blocked: [], broken: undefined, brokenCount: 0, isUnbuilt: false });
  }

  /** Gives a function that ends the replay. */
  attach(root: HTMLElement): () => void {
    const unsubscribe = this.viewing.clock.subscribe(() => this.follow(root));
    this.follow(root);
    return () => {
      unsubscribe();
      this.abandon();
      this.page?.remove();
      [this.page, this.snapshot, this.shown] = [undefined, undefined, { atMs: NaN, playing: false }];
      this.viewing.clock.update({ waiting: false });
    };
  }

  private follow(root: HTMLElement): void {
    const { clock } = this.viewing;
    const [{ atMs, playing, waiting }, before] = [clock.state, this.shown];
    if (atMs === before.atMs && playing === before.playing) return;
    this.shown = { atMs, playing };
    const isLive = playing && before.playing && !waiting && Math.abs(atMs - before.atMs) < LONGEST_LIVE_STEP_MS;
    let isDone = false;
    this.abandon();
    this.abandon = runInSlices(
      this.catchUp(root, atMs, isLive),
      () => {
        isDone = true;
        if (this.page) this.viewing.noteFrame();
        this.publish();
        clock.update({ waiting: false });
      },
      SEEK_SLICE_MS,
    );
    if (!isDone) clock.update({ waiting: true });
  }

  private *catchUp(root: HTMLElement, atMs: number, isLive: boolean): Work<void> {
    const { recording, outline } = this.viewing;
    const tab = tabAt(outline, atMs);
    const snapshot = tab && lastUntil(tab.snapshots, atMs);
    if (!snapshot) return;
    const isOwn = (event: RecordingEvent): boolean => event.type === "replay" && windowIdOf(event) === tab.windowId;
    const endSeq = countUntil(recording.events, atMs);
    const hasGoneBack = (): boolean => recording.events.slice(endSeq, this.nextSeq).some(isOwn);
    const page =
      this.page && snapshot.seq === this.snapshot?.seq && !hasGoneBack() ? this.page : this.rebuild(root, snapshot);
    if (this.state.isUnbuilt) return;
    while (this.nextSeq < endSeq) {
      const event = recording.events[this.nextSeq++];
      if (!event || !isOwn(event)) continue;
      this.attempt(event, () => page.apply(event.data, isLive));
      if (this.nextSeq < endSeq) yield;
    }
    this.attempt(recording.events[endSeq - 1] ?? snapshot, () => {
      if (isLive)
        this.movePointer(page, recording.events.slice(endSeq, endSeq + POINTER_LOOKAHEAD).filter(isOwn), atMs);
      page.flush();
      if (!isLive) page.animate(this.shown.playing);
    });
  }

  private rebuild(root: HTMLElement, snapshot: Snapshot): ReplayedPage {
    this.page?.remove();
    const page = new ReplayedPage(root, snapshot.size, () => this.state.size && this.publish(), this.page);
    [this.page, this.snapshot, this.nextSeq] = [page, snapshot, snapshot.seq + 1];
    const isBuilt = this.attempt(snapshot, () => page.build(this.viewing.recording.events[snapshot.seq]?.data));
    this.update({ isUnbuilt: !isBuilt });
    return page;
  }

  private movePointer(page: ReplayedPage, coming: RecordingEvent[], atMs: number): void {
    for (const event of coming) {
      const { source, positions } = fieldsOf(fieldsOf(event.data).data);
      if (event.atMs > atMs + POINTER_DELAY_MS) return;
      if (!POINTER_MOVES.includes(source)) continue;
      const isVisited = (it: unknown): boolean => event.atMs + (numberOf(fieldsOf(it).timeOffset) ?? 0) <= atMs;
      const last = itemsOf(positions).findLast(isVisited);
      if (last) page.apply({ type: EventType.IncrementalSnapshot, data: { source, positions: [last] } }, false);
      return;
    }
  }

  private attempt({ seq, atMs }: { seq: number; atMs: number }, play: () => void): boolean {
    try {
      play();
      return true;
    } catch (error) {
      const broken = this.state.broken ?? { seq, atMs, cause: cut(messageOf(error), LONGEST_CAUSE) };
      this.update({ broken, brokenCount: this.brokenSeqs.add(seq).size });
      return false;
    }
  }

  private publish(): void {
    if (this.page) this.update({ size: this.page.size, blocked: this.page.blocked.list() });
  }
}
