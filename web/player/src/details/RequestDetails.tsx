import { type ReactNode, useMemo } from "react";
import { useViewing } from "../hooks";
import { asStored } from "../model/borrowed";
import type { Fact } from "../model/activity";
import { formatBytes, formatDuration, formatTime, ifKnown, joinKnown, prettyJson } from "../model/format";
import { asText, fieldsOf, numberOf, textOf } from "../model/json";
import { type Exchange, type Request, headersOf, lastEventOf, requestAt } from "../model/requests";
import { statusOf } from "../model/summary";
import { Messages } from "./Messages";
import { Code, Facts, Part, RawJson } from "./parts";
import { Trace } from "./Trace";

/** The steps of Chrome's resource timing, where -1 marks one that did not happen. */
const STEPS = [
  ["DNS", "dnsStart", "dnsEnd"],
  ["Connecting", "connectStart", "connectEnd"],
  ["TLS", "sslStart", "sslEnd"],
  ["Sending", "sendStart", "sendEnd"],
  ["Waiting", "sendEnd", "receiveHeadersEnd"],
] as const;

/** The types of request that carry messages in place of bodies. */
const CONNECTIONS: unknown[] = ["WebSocket", "EventSource"];

function requestFacts(request: Request, exchange: Exchange): Fact[] {
  const text = (name: string): string | undefined => textOf(request.field(name));
  return [
    ["Request", joinKnown([request.method, request.url]) || undefined],
    ["Status", joinKnown([statusOf(request), text("statusText")])],
    ["Error", request.error],
    ["Redirected from", textOf(fieldsOf(exchange.redirectedFrom?.phases[0].data).url)],
    ["Redirects to", text("redirectURL")],
    ["Duration", ifKnown(request.durationMs, formatDuration)],
    ["Transferred", ifKnown(numberOf(request.field("encodedDataLength")), formatBytes)],
    ["Type", joinKnown([text("resourceType"), text("mimeType"), text("protocol")], " · ") || undefined],
    ["Cache", request.field("fromDiskCache") === true ? "From disk" : undefined],
  ];
}

function timingFacts({ field, startMs, respondedMs, endMs, lacksOpening }: Request): Fact[] {
  const timing = fieldsOf(field("timing"));
  const steps = STEPS.map(([name, start, end]): Fact => {
    const [from = -1, to = -1] = [numberOf(timing[start]), numberOf(timing[end])];
    return [name, from >= 0 && to >= from ? formatDuration(to - from) : undefined];
  });
  return [
    [lacksOpening ? "First message" : "Started", formatTime(startMs)],
    ...steps,
    ["Answered", ifKnown(respondedMs, formatTime)],
    ["Ended", ifKnown(endMs, formatTime)],
  ];
}

function Headers({ title, value }: { title: string; value: unknown }): ReactNode {
  const headers = headersOf(value);
  return (
    <Part title={title}>{headers?.length ? <Facts facts={headers} /> : <p className="muted">None recorded.</p>}</Part>
  );
}

function Body({ title, request, name }: { title: string; request: Request; name: string }): ReactNode {
  const { networkBodies } = useViewing().recording.privacy;
  const body = request.field(name);
  const text = useMemo(() => ifKnown(body, (it) => prettyJson(asText(it))), [body]);
  const omitted = name === "responseBody" ? textOf(request.field("bodyOmitted")) : undefined;
  const lack = !networkBodies ? "Bodies were not recorded." : omitted ? `Not recorded: ${omitted}` : "None recorded.";
  return (
    <Part title={title}>
      {request.field(`${name}Encoding`) === "base64" && <p className="muted">In base64.</p>}
      {text ? <Code text={text} /> : <p className="muted">{text === "" ? "Empty." : lack}</p>}
    </Part>
  );
}

export function RequestDetails({ exchange, untilMs }: { exchange: Exchange; untilMs: number }): ReactNode {
  const viewing = useViewing();
  const request = requestAt(exchange, untilMs);
  const [hasEnded, isAtPlayhead] = [request.endMs !== undefined, untilMs !== Infinity];
  const isConnection = exchange.messages.length > 0 || CONNECTIONS.includes(request.field("resourceType"));
  const isAnswered = hasEnded || request.respondedMs !== undefined;
  const hasHeaders = ["requestHeaders", "responseHeaders"].some((side) => headersOf(request.field(side))?.length);
  const link = (name: string, event: { seq: number } | undefined): ReactNode =>
    event && (
      <button type="button" className="button" onClick={() => viewing.open(event.seq)}>
        {name}
      </button>
    );
  const pending = isAtPlayhead ? "It has not ended at the playhead." : "The recording does not show its end.";
  return (
    <>
      <Facts facts={requestFacts(request, exchange)} />
      {/* An id may come with the response, which must not show before its time. */}
      {hasHeaders && (isAnswered || !isAtPlayhead) && <Trace seq={exchange.phases[0].seq} />}
      {request.lacksOpening && <p className="muted">The recording does not show its opening.</p>}
      {!hasEnded && <p className="muted">{pending}</p>}
      <div className="details-links">
        {!hasEnded && isAtPlayhead && link("Go to its last event", lastEventOf(exchange))}
        {link("Previous hop", exchange.redirectedFrom?.phases[0])}
        {hasEnded && link("Next hop", exchange.redirectedTo?.phases[0])}
      </div>
      {isConnection ? (
        <Messages messages={exchange.messages} untilMs={untilMs} />
      ) : (
        <>
          {hasEnded && <Body title="Response body" request={request} name="responseBody" />}
          <Body title="Request body" request={request} name="requestBody" />
        </>
      )}
      {isAnswered && <Headers title="Response headers" value={request.field("responseHeaders")} />}
      <Headers title="Request headers" value={request.field("requestHeaders")} />
      <Part title="Timing">
        <Facts facts={timingFacts(request)} />
      </Part>
      <RawJson value={request.phases.map(asStored)} />
    </>
  );
}
