import { Stored } from "../session/stored";
import type { Bytes } from "./gzip";

/** About a tenth of the storage, which the site needs too. */
const MOST_BYTES = 400_000;

export interface Leftover {
  sessionId: string;
  body: Bytes;
}

/** What a closing page could not send, for the tab's next page. A snapshot is often too large for a closing page. */
export class Leftovers {
  private readonly stored: Stored<[sessionId: string, base64: string][]>;

  constructor(prefix: string) {
    // The name holds the format's version.
    this.stored = new Stored("sessionStorage", `${prefix}unsent1`);
  }

  /** Keeps all that fit, and gives whether that was all. */
  put(leftovers: Leftover[]): boolean {
    let room = MOST_BYTES;
    const kept = leftovers.filter(({ body }) => body.length <= room && (room -= body.length) >= 0);
    const isStored = this.stored.set(kept.map(({ sessionId, body }) => [sessionId, encoded(body)]));
    return isStored && kept.length === leftovers.length;
  }

  take(): Leftover[] {
    const stored = this.stored.get() ?? [];
    this.stored.set();
    return stored.map(([sessionId, base64]) => ({ sessionId, body: decoded(base64) }));
  }
}

const encoded = (bytes: Bytes): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const decoded = (base64: string): Bytes => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
