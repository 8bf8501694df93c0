import type { Recording, RedactionReport } from "@playhead/recording";
import type { Reason } from "../blanks";
import { messageOf } from "../format";
import { type Attention, attentionOf } from "./attention";

const MOST_AT_ONCE = 2;
const RETRY_MS = 5000;

export interface Read {
  recording: Recording;
  redactions?: RedactionReport;
}

export type ReadRecording = (id: string, signal: AbortSignal) => Promise<Read>;

/** Holds the recordings that are wanted, and no others. */
export class Shelf {
  readonly held = new Map<string, Read>();
  readonly failures = new Map<string, Reason>();
  /** Outlives its recording's stay. */
  readonly attention = new Map<string, Attention>();
  private wanted: string[] = [];
  private urgentCount = 0;
  /** Under way, or failed and waiting to be tried again. */
  private readonly attempts = new Map<string, AbortController>();

  constructor(
    private readonly read: ReadRecording,
    /** A read has ended, well or badly. */
    private readonly onRead: () => void,
  ) {}

  /** Reads them in this order. The first `urgentCount` are read at once, and the rest wait for those. */
  keep(ids: string[], urgentCount: number): void {
    [this.wanted, this.urgentCount] = [ids, urgentCount];
    for (const [id, attempt] of this.attempts) if (!ids.includes(id)) attempt.abort();
    for (const kept of [this.held, this.failures, this.attempts]) {
      for (const id of kept.keys()) if (!ids.includes(id)) kept.delete(id);
    }
    this.fill();
  }

  /** It is neither held nor known to fail. */
  awaits(id: string): boolean {
    return !this.held.has(id) && !this.failures.has(id);
  }

  private fill(): void {
    const isUrgent = this.wanted.slice(0, this.urgentCount).some((id) => this.awaits(id));
    for (const [index, id] of this.wanted.entries()) {
      const busyCount = [...this.attempts.keys()].filter((other) => this.awaits(other)).length;
      if (index >= this.urgentCount && (isUrgent || busyCount >= MOST_AT_ONCE)) return;
      if (!this.held.has(id) && !this.attempts.has(id)) void this.attempt(id);
    }
  }

  private async attempt(id: string): Promise<void> {
    const attempt = new AbortController();
    this.attempts.set(id, attempt);
    try {
      const read = await this.read(id, attempt.signal);
      if (attempt.signal.aborted) return;
      this.attention.set(id, attentionOf(read.recording.events));
      this.held.set(id, read);
      this.failures.delete(id);
      this.attempts.delete(id);
    } catch (error) {
      if (attempt.signal.aborted) return;
      this.failures.set(id, { title: "This part could not be read", detail: messageOf(error) });
      setTimeout(() => attempt.signal.aborted || this.attempt(id), RETRY_MS);
    }
    this.onRead();
    this.fill();
  }
}
