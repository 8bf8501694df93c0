// The browser tells the events of an `EventSource`. Of a stream that the page reads with `fetch`, it has only the bytes.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import { bytesOf, textOf } from "./bodies";
import type { Debugger } from "./connection";
import type { Hop, Hops } from "./hops";

/** A stream is given up at an event that is still unfinished at this length. */
const MOST_BUFFERED_CHARS = 1_000_000;

interface Listener {
  onEvent(hop: Hop, timestamp: number, event: EventSourceMessage): void;
  onLoss(): void;
}

export function watchFetchedStreams(cdp: Debugger, hops: Hops, listener: Listener): void {
  const streams = new WeakMap<Hop, Promise<Reader>>();

  cdp.on("Network.responseReceived", async ({ requestId, timestamp, type, response }) => {
    const hop = hops.open.get(requestId);
    if (!hop || type === "EventSource" || response.mimeType !== "text/event-stream") return;
    const opening = open(cdp, requestId, timestamp, new Reader(hop, listener));
    streams.set(hop, opening);
    await opening;
  });

  cdp.on("Network.dataReceived", async ({ requestId, timestamp, data }) => {
    const hop = hops.open.get(requestId);
    if (hop && data) (await streams.get(hop))?.readBytes(data, timestamp);
  });
}

/** Reads what has come so far, and has the browser pass on the rest. It refuses that if the stream has ended. */
async function open(cdp: Debugger, requestId: string, timestamp: number, reader: Reader): Promise<Reader> {
  const start = await cdp.send("Network.streamResourceContent", { requestId }).catch(() => null);
  const whole = start ? null : await cdp.send("Network.getResponseBody", { requestId }).catch(() => null);
  if (start) reader.readBytes(start.bufferedData, timestamp);
  else if (whole) reader.read(textOf(whole.body, whole.base64Encoded), timestamp);
  else reader.giveUp();
  return reader;
}

class Reader {
  private readonly decoder = new TextDecoder();
  private readonly parser = createParser({
    maxBufferSize: MOST_BUFFERED_CHARS,
    onEvent: (event) => this.listener.onEvent(this.hop, this.timestamp, event),
    onError: ({ type }) => type === "max-buffer-size-exceeded" && this.giveUp(),
  });
  private timestamp = 0;
  private isGivenUp = false;

  constructor(
    private readonly hop: Hop,
    private readonly listener: Listener,
  ) {}

  readBytes(base64: string, timestamp: number): void {
    this.read(this.decoder.decode(bytesOf(base64), { stream: true }), timestamp);
  }

  read(text: string, timestamp: number): void {
    this.timestamp = timestamp;
    if (!this.isGivenUp) this.parser.feed(text);
  }

  giveUp(): void {
    this.isGivenUp = true;
    this.listener.onLoss();
  }
}
