import type { FromPage } from "../messages";

const BATCH_MS = 250;
/** How long after a hint of a navigation the page may still be left. */
const HURRY_MS = 10_000;

/** Holds each message until the worker has stored it, so that a restart of the worker loses none and repeats none. */
export class Outbox {
  private readonly unconfirmed: string[] = [];
  private confirmed = 0;
  private sent = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private hurriesUntil = 0;
  private delivery: Promise<void> = Promise.resolve();

  constructor(
    private readonly send: FromPage["events"],
    private readonly onEnded: () => void,
  ) {}

  add(message: string): void {
    this.unconfirmed.push(message);
    if (performance.now() < this.hurriesUntil) queueMicrotask(() => void this.flush());
    else this.flushSoon();
  }

  /** Chrome drops what a document sends once it has been left. */
  hurry(): void {
    this.hurriesUntil = performance.now() + HURRY_MS;
    void this.flush();
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [from, messages] = [this.sent, this.unconfirmed.slice(this.sent - this.confirmed)];
    this.sent += messages.length;
    if (messages.length > 0) this.delivery = this.deliver(from, messages);
    return this.delivery;
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(() => void this.flush(), BATCH_MS);
  }

  private async deliver(from: number, messages: string[]): Promise<void> {
    // Without an id, the extension has been removed or updated.
    const stored = await this.send({ from, messages }).catch(() => (chrome.runtime?.id ? this.confirmed : null));
    if (stored === null) return this.onEnded();
    this.confirmed += this.unconfirmed.splice(0, stored - this.confirmed).length;
    this.sent = Math.max(this.sent, this.confirmed);
    if (stored >= from + messages.length) return;
    this.sent = this.confirmed;
    this.flushSoon();
  }
}
