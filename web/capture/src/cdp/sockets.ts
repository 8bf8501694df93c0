import type { Protocol } from "devtools-protocol";
import { isInPause } from "../session/clock";
import type { Session } from "../session/session";
import type { Debugger } from "./connection";
import { type Hop, type Hops, newHop } from "./hops";
import type { TopFrame } from "./loading";

type Handshake = Protocol.Network.WebSocketWillSendHandshakeRequestEvent;

/** The browser tells the status of a refused handshake only in these words. */
const REFUSAL = /Unexpected response code: (\d{3})/;

/** Reports each WebSocket as a request, which lasts until the socket closes. */
export function watchSockets(cdp: Debugger, session: Session, top: TopFrame, hops: Hops): void {
  const unsent = new Map<string, Protocol.Network.WebSocketCreatedEvent & { createdAt: number }>();

  /** A socket that cannot connect sends no handshake, so any later event reports the request too. */
  const hopOf = (requestId: string, timestamp: number, handshake?: Handshake): Hop | undefined => {
    const created = unsent.get(requestId);
    if (!created) return hops.open.get(requestId);
    unsent.delete(requestId);
    const { url, createdAt, initiator = null } = created;
    const hop = handshake
      ? newHop(requestId, url, handshake.wallTime, timestamp)
      : newHop(requestId, url, createdAt / 1000, timestamp - (Date.now() - createdAt) / 1000);
    hops.open.set(requestId, hop);
    hops.report(hop, hop.sentAt, "request", {
      method: "GET",
      requestHeaders: withoutCookies(handshake?.request.headers ?? {}),
      initiator,
      resourceType: "WebSocket",
      requestBody: null,
      redirectResponse: null,
    });
    return hop;
  };

  cdp.on("Network.webSocketCreated", (event) => {
    const createdAt = Date.now();
    if (top.isApproved() && !isInPause(session.state, createdAt)) unsent.set(event.requestId, { ...event, createdAt });
  });

  cdp.on("Network.webSocketWillSendHandshakeRequest", (event) => void hopOf(event.requestId, event.timestamp, event));

  cdp.on("Network.webSocketHandshakeResponseReceived", ({ requestId, timestamp, response }) => {
    const hop = hopOf(requestId, timestamp);
    if (!hop) return;
    const { status, statusText, headers } = response;
    hop.status = status;
    hops.report(hop, timestamp, "response", { status, statusText, responseHeaders: withoutCookies(headers) });
  });

  cdp.on("Network.webSocketFrameError", ({ requestId, timestamp, errorMessage }) => {
    const hop = hopOf(requestId, timestamp) && hops.take(requestId);
    if (!hop) return;
    hop.status ??= Number(REFUSAL.exec(errorMessage)?.[1]) || null;
    hops.reportEnd(hop, timestamp, "failed", { error: errorMessage || "net::ERR_FAILED" });
  });

  cdp.on("Network.webSocketClosed", ({ requestId, timestamp }) => {
    const hop = hopOf(requestId, timestamp) && hops.take(requestId);
    if (!hop) return;
    if (hop.status === null) hops.reportEnd(hop, timestamp, "failed", { error: "net::ERR_ABORTED" });
    else hops.reportEnd(hop, timestamp, "finished", {});
  });
}

/** The headers of other requests come without them. */
function withoutCookies(headers: Protocol.Network.Headers): Protocol.Network.Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !/^(set-)?cookie$/i.test(name)));
}
