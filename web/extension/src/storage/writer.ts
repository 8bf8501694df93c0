import type { CapturedEvent, SessionState, SessionStore } from "@playhead/capture";
import { messageOf } from "../errors";
import { rescueState } from "./captures";
import { type CaptureRecord, database } from "./database";

/** Appends events in batches. Each batch goes in one transaction with the record, so the two always agree. */
export class Writer implements SessionStore {
  private state: SessionState | undefined;
  private waiting: CapturedEvent[] = [];
  private next: Promise<void> | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private hasFailed = false;

  constructor(
    private readonly rest: Omit<CaptureRecord, "id" | "state">,
    private readonly onEvent: (event: CapturedEvent) => void,
    stored?: { state: SessionState; events: CapturedEvent[] },
    private written: number = stored?.events.length ?? 0,
  ) {
    this.state = stored?.state;
  }

  appendEvent(event: CapturedEvent): Promise<void> {
    this.waiting.push(event);
    this.onEvent(event);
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
      const [state, events] = [this.state, this.waiting.splice(0)];
      if (!state) return;
      if (this.hasFailed) await rescueState(state);
      const transaction = db.transaction(["captures", "events"], "readwrite");
      const record = transaction.objectStore("captures").put({ ...this.rest, id: state.id, state }, state.id);
      // Changes to the DOM make no sense after some that were lost.
      const isWanted = events.length > 0 && !this.hasFailed;
      const batch = isWanted && transaction.objectStore("events").put(events, [state.id, this.written]);
      this.written += events.length;
      await Promise.all([transaction.done, record, batch]);
    } catch (cause) {
      this.hasFailed = true;
      throw new Error(messageOf(cause), { cause });
    }
  }
}
