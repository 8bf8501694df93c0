import type { Recording } from "@playhead/recording";
import { type Blanks, replayBlanks } from "./blanks";
import { Clock } from "./clock";
import type { Lookups } from "./lookups";
import type { Moment } from "./moment";
import { type Outline, outlineOf, tabAt, urlAt } from "./outline";
import { Store } from "./store";
import { ENVIRONMENT_SEQ } from "./timeline";
import { videoStartMs } from "./video";

/** A new object for each choice, so that choosing an event again reveals it again. */
export interface Selection {
  seq: number;
  atMs: number;
  /** It is no new choice, but the same event under another `seq`. */
  isRenumbered?: boolean;
}

/** The events from which the stage builds its picture. */
export interface Reel {
  /** Reels with the same key begin with the same events. */
  key: string;
  /** The key of the reel that leaves the page just as this one's carried snapshot has it. */
  follows?: string;
  recording: Recording;
  outline: Outline;
}

interface ViewingState {
  selection: Selection | undefined;
  /** Counts the changes of what has been read. */
  revision: number;
}

/** One recording being looked at: its playhead, and the event that is open. */
export class Viewing extends Store<ViewingState> {
  outline: Outline;
  readonly clock: Clock;
  /** By id, if the events are of several tabs that the feed should name. */
  tabNames = new Map<string | undefined, string>();
  private hasFrame = false;

  constructor(
    public recording: Recording,
    initial: Partial<Moment> = {},
    readonly lookups: Lookups = {},
  ) {
    super({ selection: undefined, revision: 0 });
    this.outline = outlineOf(recording);
    const startMs = recording.video ? videoStartMs(recording.video) : (this.outline.snapshots[0]?.atMs ?? 0);
    this.clock = new Clock(recording.durationMs, startMs);
    this.show(initial);
  }

  /** Takes the whole recording in place of its opening. The first events are the same, so the replay goes on. */
  extendTo(recording: Recording): void {
    if (recording !== this.recording) [this.recording, this.outline] = [recording, outlineOf(recording)];
  }

  get hasReplay(): boolean {
    return this.outline.snapshots.length > 0;
  }

  /** Absent where there is no picture. */
  reelAt(atMs: number): Reel | "unread" | undefined {
    const { recording, outline } = this;
    return tabAt(outline, atMs) && { key: recording.id, recording, outline };
  }

  replayBlanks(): Blanks {
    return replayBlanks(this.recording, this.outline);
  }

  urlAt(atMs: number): string {
    return urlAt(this.outline, atMs) ?? this.recording.url;
  }

  /** Absent if there is only one tab. */
  tabLabelAt(atMs: number): string | undefined {
    const [tab, { tabs }] = [tabAt(this.outline, atMs), this.outline];
    return tab && tabs.length > 1 ? `Tab ${tabs.indexOf(tab) + 1} of ${tabs.length}` : undefined;
  }

  /** Pauses there. A `seq` that names an event wins over `atMs`. */
  show({ atMs, seq }: Partial<Moment>): void {
    const event = seq === undefined ? undefined : this.recording.events[seq];
    this.clock.pause();
    this.clock.seek(event?.atMs ?? atMs ?? this.clock.state.atMs);
    this.update({ selection: event && { seq: event.seq, atMs: event.atMs } });
  }

  /** The environment holds throughout, so opening it moves nothing. */
  open(seq: number): void {
    if (seq === ENVIRONMENT_SEQ) this.update({ selection: { seq, atMs: 0 } });
    else this.show({ seq });
  }

  /** Marks the first frame, for whoever measures it. */
  noteFrame(): void {
    if (!this.hasFrame) performance.mark("playhead:first-frame");
    this.hasFrame = true;
  }

  close(): void {
    this.update({ selection: undefined });
  }

  /** Names the open event only while the playhead is on it, since its `seq` would win over the time. */
  moment(): Moment {
    const [{ atMs }, { selection }] = [this.clock.state, this.state];
    return selection?.atMs === atMs && selection.seq !== ENVIRONMENT_SEQ ? { atMs, seq: selection.seq } : { atMs };
  }
}
