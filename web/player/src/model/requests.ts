// Joins the phases of each request, as the server does.

import type { RecordingEvent } from "@playhead/recording";
import { lenderOf } from "./borrowed";
import { type Fields, asText, fieldsOf, isObject, numberOf, textOf } from "./json";
import { countUntil } from "./sorted";

/** One request and its answer. A redirect is one, and the request that follows it is another. */
export interface Exchange {
  phases: [RecordingEvent, ...RecordingEvent[]];
  /** What a WebSocket or an event stream carried. If its opening was not recorded, the first is also its first phase. */
  messages: RecordingEvent[];
  /** Its first event tells how this one ended. */
  redirectedTo?: Exchange;
  redirectedFrom?: Exchange;
}

function isMessage({ data }: RecordingEvent): boolean {
  return fieldsOf(data).phase === "message";
}

export class Exchanges {
  private readonly byRequestId = new Map<string, Exchange>();

  /** Takes the network events in order, and gives the exchange that each is a phase of. */
  add(event: RecordingEvent): Exchange {
    const { requestId, phase, redirectResponse } = fieldsOf(event.data);
    // Each tab of a session numbers its own requests.
    const tabId = lenderOf(event)?.tabId;
    const id = requestId === undefined || requestId === null ? undefined : JSON.stringify([tabId, requestId]);
    const known = id === undefined ? undefined : this.byRequestId.get(id);
    if (known && phase !== "request") {
      (isMessage(event) ? known.messages : known.phases).push(event);
      return known;
    }
    const exchange: Exchange = { phases: [event], messages: isMessage(event) ? [event] : [] };
    if (known && isObject(redirectResponse)) [known.redirectedTo, exchange.redirectedFrom] = [exchange, known];
    if (id !== undefined) this.byRequestId.set(id, exchange);
    return exchange;
  }
}

/** What was known of a request at some time. */
export interface Request {
  phases: RecordingEvent[];
  /** A later phase's field replaces an earlier one's, unless it is null. */
  field(name: string): unknown;
  method: string | undefined;
  url: string | undefined;
  status: number | undefined;
  error: string | undefined;
  startMs: number;
  respondedMs: number | undefined;
  endMs: number | undefined;
  durationMs: number | undefined;
  /** No response arrived, or one with a status from 400. */
  isFailure: boolean;
  /** It is a connection that was open before the recording began. */
  lacksOpening: boolean;
}

/** Of the connection, a message tells only the address. */
function factsOf(phase: RecordingEvent): Fields {
  const fields = fieldsOf(phase.data);
  return isMessage(phase) ? { url: fields.url } : fields;
}

export function requestAt({ phases: all, redirectedTo }: Exchange, untilMs: number): Request {
  const phases = all.slice(0, countUntil(all, untilMs));
  const next = redirectedTo && redirectedTo.phases[0].atMs <= untilMs ? redirectedTo.phases[0] : undefined;
  const sources = phases.map(factsOf);
  if (next) {
    const { url, redirectResponse } = fieldsOf(next.data);
    const { status, statusText, headers } = fieldsOf(redirectResponse);
    sources.push({ status, statusText, responseHeaders: headers, redirectURL: url });
  }
  const field = (name: string): unknown => sources.findLast((it) => (it[name] ?? null) !== null)?.[name];
  const timeOf = (...names: unknown[]): number | undefined =>
    phases.findLast((event) => names.includes(fieldsOf(event.data).phase))?.atMs;

  // A page's own timing entries give 0 where the status is hidden from it.
  const status = Math.max(0, numberOf(field("status")) ?? 0) || undefined;
  const [error, respondedMs] = [textOf(field("error")), timeOf("response")];
  const endMs = next?.atMs ?? timeOf("finished", "failed", "timing");
  const isTiming = field("phase") === "timing";
  const stated = numberOf(field("durationMs"));
  const lacksOpening = isMessage(all[0]);
  const wentUnanswered =
    respondedMs === undefined && !lacksOpening && (error !== undefined || field("phase") === "failed");
  return {
    phases,
    field,
    method: textOf(field("method")),
    url: textOf(field("url")) ?? textOf(field("name")),
    status,
    error,
    // A timing entry is reported once its request is over.
    startMs: isTiming ? Math.max(0, all[0].atMs - Math.max(0, stated ?? 0)) : all[0].atMs,
    respondedMs,
    endMs,
    durationMs: stated ?? (endMs === undefined || isTiming || lacksOpening ? undefined : endMs - all[0].atMs),
    isFailure: status === undefined ? wentUnanswered : status >= 400,
    lacksOpening,
  };
}

/** The event that shows a request to have failed, if it has. */
export function failingPhase(exchange: Exchange): RecordingEvent | undefined {
  const { isFailure, status, phases } = requestAt(exchange, Infinity);
  if (!isFailure) return undefined;
  return phases.find((phase) => status !== undefined && fieldsOf(phase.data).status === status) ?? phases.at(-1);
}

/** Its last phase or message, or the request that it was redirected to. */
export function lastEventOf({ phases, messages, redirectedTo }: Exchange): RecordingEvent {
  const [phase = phases[0], message] = [phases.at(-1), messages.at(-1)];
  return redirectedTo?.phases[0] ?? (message && message.seq > phase.seq ? message : phase);
}

/** The time from which its row no longer changes. */
export function lastNewsMs({ phases, redirectedTo }: Exchange): number {
  return (redirectedTo?.phases[0] ?? phases.at(-1) ?? phases[0]).atMs;
}

/** Absent if none were recorded. */
export function headersOf(value: unknown): [name: string, value: string][] | undefined {
  if (Array.isArray(value)) return value.map(fieldsOf).map((pair) => [asText(pair.name), asText(pair.value)]);
  return isObject(value) ? Object.entries(value).map(([name, text]) => [name, asText(text)]) : undefined;
}
