import type { Protocol } from "devtools-protocol";
import type { Fields } from "../json";
import { isInPause } from "../session/clock";
import type { Session } from "../session/session";
import { hasReadableBody, omitted, readRequestBody, readResponseBody, requestBodyOf } from "./bodies";
import type { Debugger } from "./connection";
import type { TopFrame } from "./loading";
import { WireStatuses } from "./wire";

/** One hop of a request. Times are the protocol's seconds. */
interface Hop {
  requestId: string;
  url: string;
  wallTime: number;
  sentAt: number;
  lastPhaseAt: number;
  status: number | null;
  mimeType: string;
}

export function watchNetwork(cdp: Debugger, session: Session, top: TopFrame): void {
  const { networkBodies } = session.state.privacy;
  const hops = new Map<string, Hop>();
  const wire = new WireStatuses();

  const report = (hop: Hop, timestamp: number, phase: string, data: Fields): Fields => {
    // Phases are timed in several processes, and a later one can seem earlier.
    hop.lastPhaseAt = Math.max(hop.lastPhaseAt, timestamp);
    const time = (hop.wallTime + (hop.lastPhaseAt - hop.sentAt)) * 1000;
    const event = { phase, requestId: hop.requestId, url: hop.url, ...data };
    session.addFromDebugger("network", event, time);
    return event;
  };
  const reportEnd = (hop: Hop, timestamp: number, phase: "finished" | "failed", data: object): Fields => {
    const durationMs = Math.max(0, Math.round((timestamp - hop.sentAt) * 1e4) / 10);
    const blank = { encodedDataLength: null, error: null, responseBody: null, bodyOmitted: null };
    return report(hop, timestamp, phase, { status: hop.status, durationMs, ...blank, ...data });
  };
  const take = (requestId: string): Hop | undefined => {
    const hop = hops.get(requestId);
    hops.delete(requestId);
    return hop;
  };

  cdp.on("Network.requestWillBeSent", async (event) => {
    const { requestId, request, timestamp, wallTime, redirectResponse } = event;
    if (redirectResponse && event.redirectHasExtraInfo) wire.noteRedirect(requestId);
    const before = take(requestId);
    if (!before && isInPause(session.state, wallTime * 1000)) return;
    if (!(top.isLoadedBy(event) ? session.approves(request.url) : top.isApproved())) {
      const end = { status: redirectResponse?.status ?? null, ...omitted("Redirected out of the approved origins") };
      if (before) reportEnd(before, timestamp, "finished", end);
      return;
    }
    const sent = {
      requestId,
      url: withoutContent(request.url),
      wallTime,
      sentAt: timestamp,
      lastPhaseAt: timestamp,
      status: null,
      mimeType: "",
    };
    // A copy, as the response may come while the body is read.
    hops.set(requestId, { ...sent });
    const data = requestOf(event, before !== undefined, top.isApproved());
    if (!networkBodies || !hasReadableBody(request)) return void report(sent, timestamp, "request", data);
    const body = request.postData ? requestBodyOf(request.postData) : await readRequestBody(cdp, requestId);
    report(sent, timestamp, "request", { ...data, ...body });
  });

  cdp.on("Network.responseReceived", ({ requestId, timestamp, response }) => {
    const hop = hops.get(requestId);
    if (!hop) return;
    const { status, statusText, headers, mimeType, protocol = null, fromDiskCache = null, timing = null } = response;
    Object.assign(hop, { status, mimeType });
    const data = { status, statusText, responseHeaders: headers, mimeType, protocol, fromDiskCache, timing };
    report(hop, timestamp, "response", data);
  });

  cdp.on("Network.responseReceivedExtraInfo", ({ requestId, statusCode }) => wire.add(requestId, statusCode));

  cdp.on("Network.loadingFinished", async (event) => {
    const hop = take(event.requestId);
    if (!hop) return;
    const body = networkBodies ? await readResponseBody(cdp, event, hop.mimeType) : omitted("Network bodies are off");
    reportEnd(hop, event.timestamp, "finished", { encodedDataLength: event.encodedDataLength, ...body });
  });

  cdp.on("Network.loadingFailed", ({ requestId, timestamp, errorText, blockedReason }) => {
    const hop = take(requestId);
    if (!hop) return;
    const end = reportEnd(hop, timestamp, "failed", { error: errorText || `blocked: ${blockedReason}` });
    // The event waits a moment in the session, so a status that comes just after the failure still gets into it.
    if (hop.status === null) wire.follow(requestId, (status) => (end.status = status));
  });
}

/** A data URL is a body, and a page's inline images would use up the recording's bytes. */
function withoutContent(url: string): string {
  return url.startsWith("data:") ? url.slice(0, url.indexOf(",") + 1) : url;
}

/** A request that leads back to an approved origin does not say from where. */
function requestOf(
  event: Protocol.Network.RequestWillBeSentEvent,
  hasKnownHop: boolean,
  isFromApproved: boolean,
): Fields {
  const { request, redirectResponse, initiator, type = null } = event;
  const headers = Object.entries(request.headers).filter(
    ([name]) => isFromApproved || name.toLowerCase() !== "referer",
  );
  return {
    method: request.method,
    requestHeaders: Object.fromEntries(headers),
    requestBody: null,
    initiator: isFromApproved ? initiator : null,
    resourceType: type,
    redirectResponse:
      redirectResponse && hasKnownHop ? { status: redirectResponse.status, url: redirectResponse.url } : null,
  };
}
