import type { EventMask } from "@playhead/capture/parts";
import type { Tab } from "../session/tabs";
import { sliceDeadline, Timer } from "../slices";
import type { Backlog } from "./backlog";
import { maskedJsonOf } from "./json";
import type { Outbox, Verdict } from "./outbox";

const SEGMENT_CHARS = 1_000_000;

interface Source {
  mask: EventMask;
  url(): string;
  /** The fields that hold for the whole session. */
  facts(): object;
  onVerdict(verdict: Verdict): void;
}

/** Masks the backlog's events, and packs them into numbered segments. */
export class Segments {
  /** The JSON of the next segment's events, with commas between them. */
  private packed = "";
  /** The rest of an event that is packed in part. */
  private pieces?: Iterator<string>;
  private readonly timer = new Timer();
  /** New facts go with each segment until the server has one, since any segment may be lost. */
  private facts = { sent: "", stored: "" };

  constructor(
    private readonly tab: Tab,
    private readonly backlog: Backlog,
    private readonly outbox: Outbox,
    private readonly source: Source,
  ) {}

  packSoon(): void {
    this.timer.set(() => (this.pack(sliceDeadline()) ? this.cut(false) : this.packSoon()));
  }

  packNow(isFinal: boolean): void {
    this.pack(Infinity);
    this.cut(isFinal);
  }

  /** After this, the tab's next index is another page's to use. */
  close(): void {
    this.timer.clear();
  }

  /** Gives whether the backlog is empty. */
  private pack(deadline: number): boolean {
    while (performance.now() < deadline) {
      const piece = this.pieces?.next();
      if (piece && !piece.done) {
        this.packed += piece.value;
        continue;
      }
      if (this.packed.length >= SEGMENT_CHARS) this.cut(false);
      const event = this.backlog.shift();
      if (!event) return true;
      if (this.packed) this.packed += ",";
      this.pieces = maskedJsonOf(event, this.source.mask);
    }
    return false;
  }

  private cut(isFinal: boolean): void {
    const { sessionId, tabId } = this.tab;
    const facts = this.source.facts();
    const factsJson = JSON.stringify(facts);
    if (!this.packed && factsJson === this.facts.sent && !isFinal) return;
    const head = JSON.stringify({
      sessionId,
      tabId,
      index: this.tab.nextIndex++,
      url: this.source.url(),
      sentAt: Date.now(),
      final: isFinal || undefined,
      ...((factsJson !== this.facts.stored || factsJson !== this.facts.sent) && facts),
    });
    const json = `${head.slice(0, -1)},"events":[${this.packed}]}`;
    [this.packed, this.facts.sent] = ["", factsJson];
    this.outbox.add(sessionId, json, (verdict) => {
      if (verdict === "stored") this.facts.stored = factsJson;
      this.source.onVerdict(verdict);
    });
  }
}
