import type { Fields } from "../json";
import type { Session } from "../session/session";

/** One hop of a request. Times are the protocol's seconds. */
export interface Hop {
  requestId: string;
  url: string;
  wallTime: number;
  sentAt: number;
  lastPhaseAt: number;
  status: number | null;
  mimeType: string;
}

export function newHop(requestId: string, url: string, wallTime: number, sentAt: number): Hop {
  return { requestId, url, wallTime, sentAt, lastPhaseAt: sentAt, status: null, mimeType: "" };
}

/** In milliseconds since the epoch. Phases are timed in several processes, so it keeps a later one from seeming earlier. */
export function advance(hop: Hop, timestamp: number): number {
  hop.lastPhaseAt = Math.max(hop.lastPhaseAt, timestamp);
  return (hop.wallTime + (hop.lastPhaseAt - hop.sentAt)) * 1000;
}

/** The requests that are under way, and the reports of their phases. */
export class Hops {
  readonly open = new Map<string, Hop>();

  constructor(private readonly session: Session) {}

  take(requestId: string): Hop | undefined {
    const hop = this.open.get(requestId);
    this.open.delete(requestId);
    return hop;
  }

  report(hop: Hop, timestamp: number, phase: string, data: Fields): Fields {
    const event = { phase, requestId: hop.requestId, url: hop.url, ...data };
    this.session.addFromDebugger("network", event, advance(hop, timestamp));
    return event;
  }

  reportEnd(hop: Hop, timestamp: number, phase: "finished" | "failed", data: object): Fields {
    const durationMs = Math.max(0, Math.round((timestamp - hop.sentAt) * 1e4) / 10);
    const blank = { encodedDataLength: null, error: null, responseBody: null, bodyOmitted: null };
    return this.report(hop, timestamp, phase, { status: hop.status, durationMs, ...blank, ...data });
  }
}
