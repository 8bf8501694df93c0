import type { Endpoint } from "../endpoint";
import { guarded, listen, warn } from "../guard";
import { type Bytes, gzip, gzipAtOnce } from "./gzip";
import type { Leftovers } from "./leftovers";

const MOST_BYTES = 4_000_000;
/** By which a segment counts until it is compressed. */
const USUAL_RATIO = 8;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
/** Of the 64 KiB that a closing page may send in all, the rest is for its own beacons and for the word of a loss. */
const KEEPALIVE_BYTES = 56_000;
const SMALL_BYTES = 2000;
/** A larger segment would not compress to that. */
const LARGEST_RUSHED_BYTES = 1_500_000;

/** `bad` is about the segment, `erased` and `over` are about its session, and `refused` is about the key or the origin. */
export type Verdict = "stored" | "bad" | "erased" | "over" | "refused";

interface Parcel {
  sessionId: string;
  body: Bytes;
  isCompressed?: boolean;
  /** While a request that outlives the page carries it. */
  rushed?: Promise<number>;
  onVerdict(verdict: Verdict): void;
}

/** Sends segments one at a time and in order, each until the server has answered for it. */
export class Outbox {
  private parcels: Parcel[] = [];
  private bytes = 0;
  private compressing: Promise<unknown> = Promise.resolve();
  private sending?: Promise<void>;
  private rushedBytes = 0;
  /** Set during a back-off. */
  private wake?: () => void;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly leftovers: Leftovers,
  ) {
    listen("online", () => this.wake?.());
  }

  /** Whoever adds must stop, so that what is queued has no holes. */
  get isFull(): boolean {
    return this.bytes > MOST_BYTES;
  }

  add(sessionId: string, json: string, onVerdict: Parcel["onVerdict"]): void {
    const parcel: Parcel = { sessionId, body: new TextEncoder().encode(json), onVerdict: guarded(onVerdict) };
    this.keep([...this.parcels, parcel]);
    const compress = async (): Promise<void> => {
      if (!parcel.isCompressed) this.setCompressed(parcel, await gzip(parcel.body));
    };
    // The server takes plain JSON too.
    this.compressing = this.compressing.then(compress).catch(() => {});
    this.sending ??= this.sendAll();
  }

  /** Sends what the tab's last page has left. This page's own segments will get any verdict on their session. */
  takeOver(): void {
    for (const leftover of this.leftovers.take()) {
      this.keep([...this.parcels, { ...leftover, isCompressed: true, onVerdict() {} }]);
      this.sending ??= this.sendAll();
    }
  }

  forget(): void {
    this.leftovers.take();
    this.drop();
  }

  /** Rushes what fits, leaves what may not arrive to the tab's next page, and gives whether there was room for it. */
  handOver(): boolean {
    this.rush(true);
    const isOutOfReach = this.wake !== undefined || !navigator.onLine;
    const unsent = this.parcels.filter(({ rushed }) => isOutOfReach || !rushed);
    return unsent.length === 0 || this.leftovers.put(unsent);
  }

  /** Those of one session, or all. */
  drop(sessionId?: string): void {
    this.keep(this.parcels.filter((parcel) => sessionId !== undefined && parcel.sessionId !== sessionId));
    if (this.parcels.length === 0) this.wake?.();
  }

  async emptied(): Promise<void> {
    await this.sending;
  }

  /**
   * Sends all that fits by requests that outlive the page, and gives whether that was all. A segment that is on its way
   * goes again, since the page's end would break it off. A back-off holds unless the page is closing.
   */
  rush(isClosing: boolean): boolean {
    if (this.wake && !isClosing) return false;
    for (const parcel of this.parcels) {
      if (parcel.rushed || parcel.body.length > LARGEST_RUSHED_BYTES) continue;
      if (!parcel.isCompressed) this.setCompressed(parcel, gzipAtOnce(parcel.body));
      const { length } = parcel.body;
      if (this.rushedBytes + length > KEEPALIVE_BYTES + (length <= SMALL_BYTES ? 2 * SMALL_BYTES : 0)) continue;
      this.rushedBytes += length;
      parcel.rushed = this.post(parcel, true).finally(() => {
        this.rushedBytes -= length;
        parcel.rushed = undefined;
      });
    }
    return this.parcels.every(({ rushed }) => rushed);
  }

  private async sendAll(): Promise<void> {
    let failures = 0;
    do {
      await this.compressing;
      const [parcel] = this.parcels;
      if (!parcel) break;
      const askedMs = await (parcel.rushed ?? this.post(parcel, false));
      failures = this.parcels.includes(parcel) ? failures + 1 : 0;
      if (failures > 0) await this.backOff(failures, askedMs);
    } while (this.parcels.length > 0);
    this.sending = undefined;
  }

  /** The chance keeps a site's tabs from all coming back at once. */
  private async backOff(failures: number, askedMs: number): Promise<void> {
    const ownMs = Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS);
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, Math.max(ownMs, askedMs) * (1 + Math.random() / 2));
    });
    this.wake = undefined;
  }

  /** A parcel that stays queued is to be tried again. Gives how long the server asks to wait before that. */
  private async post(parcel: Parcel, keepalive: boolean): Promise<number> {
    try {
      const response = await this.endpoint.postSegment(parcel.body, keepalive);
      const verdict = await verdictOf(response);
      if (!verdict) return waitAskedBy(response);
      if (!this.parcels.includes(parcel)) return 0;
      this.keep(this.parcels.filter((other) => other !== parcel));
      if (verdict === "refused") warn(`the server answered ${response.status}, so recording stops`);
      parcel.onVerdict(verdict);
    } catch {
      // The network failed, or something other than the server answered.
    }
    return 0;
  }

  private setCompressed(parcel: Parcel, body: Bytes): void {
    Object.assign(parcel, { body, isCompressed: true });
    this.keep(this.parcels);
  }

  private keep(parcels: Parcel[]): void {
    this.parcels = parcels;
    this.bytes = parcels.reduce(
      (sum, { body, isCompressed }) => sum + body.length / (isCompressed ? 1 : USUAL_RATIO),
      0,
    );
  }
}

/** Gives nothing where another try may succeed. */
async function verdictOf(response: Response): Promise<Verdict | undefined> {
  const { status } = response;
  if (response.ok) return (await response.json()).isStored === false ? "erased" : "stored";
  if (status === 401 || status === 403) return "refused";
  if (status === 409) return "over";
  return status >= 500 || status === 408 || status === 429 ? undefined : "bad";
}

function waitAskedBy({ headers }: Response): number {
  const asked = headers.get("retry-after") ?? "";
  return Math.min(Number(asked) * 1000 || Date.parse(asked) - Date.now() || 0, 60 * LONGEST_WAIT_MS);
}
