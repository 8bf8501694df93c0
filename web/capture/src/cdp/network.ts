import type { Protocol } from "devtools-protocol";
import type { Fields } from "../json";
import { isInPause } from "../session/clock";
import type { Session } from "../session/session";
import { hasReadableBody, omitted, readRequestBody, readResponseBody, requestBodyOf } from "./bodies";
import type { Debugger } from "./connection";
import { Hops, newHop } from "./hops";
import type { TopFrame } from "./loading";
import { watchMessages } from "./messages";
import { watchSockets } from "./sockets";
import { WireStatuses } from "./wire";

export function watchNetwork(cdp: Debugger, session: Session, top: TopFrame): void {
  const hops = new Hops(session);
  watchRequests(cdp, session, top, hops);
  watchSockets(cdp, session, top, hops);
  if (session.state.privacy.networkBodies) watchMessages(cdp, session, top, hops);
}

function watchRequests(cdp: Debugger, session: Session, top: TopFrame, hops: Hops): void {
  const { networkBodies } = session.state.privacy;
  const wire = new WireStatuses();

  cdp.on("Network.requestWillBeSent", async (event) => {
    const { requestId, request, timestamp, wallTime, redirectResponse } = event;
    if (redirectResponse && event.redirectHasExtraInfo) wire.noteRedirect(requestId);
    const before = hops.take(requestId);
    if (!before && isInPause(session.state, wallTime * 1000)) return;
    if (!(top.isLoadedBy(event) ? session.approves(request.url) : top.isApproved())) {
      const end = { status: redirectResponse?.status ?? null, ...omitted("Redirected out of the approved origins") };
      if (before) hops.reportEnd(before, timestamp, "finished", end);
      return;
    }
    const sent = newHop(requestId, withoutContent(request.url), wallTime, timestamp);
    // A copy, as the response may come while the body is read.
    hops.open.set(requestId, { ...sent });
    const data = requestOf(event, before !== undefined, top.isApproved());
    if (!networkBodies || !hasReadableBody(request)) return void hops.report(sent, timestamp, "request", data);
    const body = request.postData ? requestBodyOf(request.postData) : await readRequestBody(cdp, requestId);
    hops.report(sent, timestamp, "request", { ...data, ...body });
  });

  cdp.on("Network.responseReceived", ({ requestId, timestamp, response }) => {
    const hop = hops.open.get(requestId);
    if (!hop) return;
    const { status, statusText, headers, mimeType, protocol = null, fromDiskCache = null, timing = null } = response;
    Object.assign(hop, { status, mimeType });
    const data = { status, statusText, responseHeaders: headers, mimeType, protocol, fromDiskCache, timing };
    hops.report(hop, timestamp, "response", data);
  });

  cdp.on("Network.responseReceivedExtraInfo", ({ requestId, statusCode }) => wire.add(requestId, statusCode));

  cdp.on("Network.loadingFinished", async (event) => {
    const hop = hops.take(event.requestId);
    if (!hop) return;
    const body = networkBodies ? await readResponseBody(cdp, event, hop.mimeType) : omitted("Network bodies are off");
    hops.reportEnd(hop, event.timestamp, "finished", { encodedDataLength: event.encodedDataLength, ...body });
  });

  cdp.on("Network.loadingFailed", ({ requestId, timestamp, errorText, blockedReason }) => {
    const hop = hops.take(requestId);
    if (!hop) return;
    const end = hops.reportEnd(hop, timestamp, "failed", { error: errorText || `blocked: ${blockedReason}` });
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
