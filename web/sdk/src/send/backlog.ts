import type { Fields } from "@playhead/capture/parts";
import type { EventType } from "@playhead/recording";

const MINUTE_MS = 60_000;
/** A page that records more within a minute keeps a shorter stretch. */
const STRETCH_BYTES = 8_000_000;

export interface SegmentEvent {
  timestamp: number;
  type: EventType;
  data: Fields;
}

/** The events that are in no segment yet. They are not masked yet either, so that a value typed later is removed too. */
export class Backlog {
  /** In bytes, roughly. */
  size = 0;
  private entries: { event: SegmentEvent; size: number }[] = [];
  private stretch = { startedAt: performance.now(), position: 0, sizeBefore: 0 };

  push(event: SegmentEvent, size: number): void {
    this.entries.push({ event, size });
    this.size += size;
  }

  shift(): SegmentEvent | undefined {
    const first = this.entries.shift();
    this.size -= first?.size ?? 0;
    return first?.event;
  }

  dropAfter(untilMs: number): void {
    this.entries = this.entries.filter(({ event }) => event.timestamp <= untilMs);
  }

  /**
   * For a session that waits for an error. Once a minute, this drops the stretch before the one that now ends, and gives
   * true: the next stretch must begin with a snapshot, to play by itself.
   */
  keepLastMinute(): boolean {
    const { startedAt, position, sizeBefore } = this.stretch;
    if (performance.now() - startedAt < MINUTE_MS && this.size - sizeBefore < STRETCH_BYTES) return false;
    this.entries.splice(0, position);
    this.size -= sizeBefore;
    this.stretch = { startedAt: performance.now(), position: this.entries.length, sizeBefore: this.size };
    return true;
  }
}
