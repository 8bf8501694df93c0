import type { CapturedEvent, SessionState, SessionStore } from "@playhead/capture";
import { messageOf } from "../errors";
import { rescueState } from "./captures";
import { type CaptureRecord, database, replaceEvents } from "./database";

/** Appends events in batches. Each batch goes in one transaction with the record, so the two always agree. */
export class Writer implements SessionStore {
  private state: SessionState | undefined;
  private waiting: CapturedEvent[] = [];
  private readonly replacements = new Map<number, CapturedEvent>();
  private next: Promise<void> | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private hasFailed = false;

  constructor(
    private readonly rest: Omit<CaptureRecord, "id" | "state">,
    private readonly hooks: { onEvent(event: CapturedEvent): void; beforeWrite(): Promise<void> },
    stored?: { state: SessionState; events: CapturedEvent[] },
    private written: number = stored?.events.length ?? 0,
  ) {
    this.state = stored?.state;
  }

  appendEvent(event: CapturedEvent): Promise<void> {
    this.waiting.push(event);
    this.hooks.onEvent(event);
    return this.save();
  }

  replaceEvent(position: number, event: CapturedEvent): Promise<void> {
    if (position >= this.written) this.waiting[position - this.written] = event;
    else this.replacements.set(position, event);
    return this.save();
  }

  saveState(state: SessionState): Promise<void> {
    this.state = state;
    return this.save();
  }

  /** Settles once all that was given so far is stored. */
  save(): Promise<void> {
    if (!this.next) {
      this.next = this.last.then(() => this.write());
      this.last = this.next.catch(() => {});
    }
    return this.next;
  }

  private async write(): Promise<void> {
    try {
      const db = await database().finally(() => (this.next = undefined));
      const [state, events, first] = [this.state, this.waiting.splice(0), this.written];
      const replacements = new Map(this.replacements);
      this.replacements.clear();
      this.written += events.length;
      if (!state) return;
      const record = structuredClone({ ...this.rest, id: state.id, state });
      await this.hooks.beforeWrite();
      if (this.hasFailed) await rescueState(state);
      const transaction = db.transaction(["captures", "events"], "readwrite");
      // Changes to the DOM make no sense after some that were lost.
      const isWanted = events.length > 0 && !this.hasFailed;
      await Promise.all([
        transaction.done,
        transaction.objectStore("captures").put(record, state.id),
        isWanted && transaction.objectStore("events").put(events, [state.id, first]),
        replaceEvents(transaction.objectStore("events"), state.id, replacements),
      ]);
    } catch (cause) {
      this.hasFailed = true;
      throw new Error(messageOf(cause), { cause });
    }
  }
}
