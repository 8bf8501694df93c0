// What WebSockets and event streams carry. A message is a body, so this runs only where bodies are on.

import type { Protocol } from "devtools-protocol";
import { type Fields, jsonBytes, textBytes } from "../json";
import { isInPause } from "../session/clock";
import { seconds } from "../session/coverage";
import type { Session } from "../session/session";
import { ifShort, omitted, type ResponseBody } from "./bodies";
import type { Debugger } from "./connection";
import { advance, type Hop, type Hops } from "./hops";
import type { TopFrame } from "./loading";
import { watchFetchedStreams } from "./streams";

/** Of a recording's events and of its bytes. A busy connection must not end the recording. */
const SHARE = 1 / 4;
const TEXT_OPCODE = 1;

type Direction = "sent" | "received";

export function watchMessages(cdp: Debugger, session: Session, top: TopFrame, hops: Hops): void {
  const { maxEvents, maxBytes } = session.state.limits;
  const left = { events: maxEvents * SHARE, bytes: maxBytes * SHARE };
  const isSpent = (): boolean => left.events < 0 || left.bytes < 0;

  /** Of a connection that opened before the recording, the browser tells neither the address nor the time of day. */
  const report = (requestId: string, hop: Hop | undefined, timestamp: number, message: Fields): void => {
    const time = hop ? advance(hop, timestamp) : Date.now();
    if (isSpent() || !top.isApproved() || isInPause(session.state, time)) return;
    const data = { phase: "message", requestId, url: hop?.url ?? null, ...message };
    left.events -= 1;
    left.bytes -= jsonBytes(data);
    if (!isSpent()) return session.addFromDebugger("network", data, time);
    const detail = `Messages stop at ${seconds(session.elapsedMs)}: they had taken a quarter of the recording's limit.`;
    session.cover("messages", "partial", detail);
  };
  const reportFrame = (direction: Direction, event: Protocol.Network.WebSocketFrameSentEvent): void => {
    const { requestId, timestamp, response } = event;
    const message = response.opcode === TEXT_OPCODE ? ofText : ofBinary;
    if (!isSpent()) report(requestId, hops.open.get(requestId), timestamp, message(direction, response.payloadData));
  };

  cdp.on("Network.webSocketFrameSent", (event) => reportFrame("sent", event));
  cdp.on("Network.webSocketFrameReceived", (event) => reportFrame("received", event));
  cdp.on("Network.eventSourceMessageReceived", ({ requestId, timestamp, eventName, data }) =>
    report(requestId, hops.open.get(requestId), timestamp, ofEvent(data, eventName)),
  );
  watchFetchedStreams(cdp, hops, {
    onEvent: (hop, timestamp, { data, event }) => report(hop.requestId, hop, timestamp, ofEvent(data, event)),
    onLoss: () => isSpent() || session.cover("messages", "partial", "An event stream could not be read to its end."),
  });
}

function ofEvent(data: string, eventName = "message"): Fields {
  return { ...ofText("received", data), eventName };
}

function ofText(direction: Direction, text: string): Fields {
  return messageOf(direction, textBytes(text), ifShort(text));
}

function ofBinary(direction: Direction, base64: string): Fields {
  return messageOf(direction, atob(base64).length, omitted("Not text"));
}

function messageOf(direction: Direction, bytes: number, { responseBody, bodyOmitted }: ResponseBody): Fields {
  return { direction, bytes, [direction === "sent" ? "requestBody" : "responseBody"]: responseBody, bodyOmitted };
}
