import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { listen } from "./http";

export const BUILT = new URL("../../dist/", import.meta.url);
export const KEY = "recorder-key-of-the-tests";

const DEFAULTS = {
  enabled: true,
  sampleRate: 1,
  errorSampleRate: 0,
  requireConsent: false,
  maskInputs: true,
  maskText: false,
  networkBodies: false,
  maskSelectors: [],
  blockSelectors: [],
};

export type Config = Partial<typeof DEFAULTS>;
/** `hang` never answers, and `cut` breaks the connection. */
type Reply = { status: number; body?: object; headers?: object } | "hang" | "cut";

/** What a page sees of a Playhead server. */
export class Mock {
  url = "";
  configStatus = 200;
  configRequests = 0;
  /** Every try, with its `sentAt` of the query. */
  readonly tries = [];
  /** Those that were accepted, once each. */
  readonly segments = [];
  /** Gives nothing to accept the segment. */
  reply: (segment) => Reply | undefined = () => undefined;

  private constructor(public config: Config) {}

  static async start(config: Config = {}) {
    const mock = new Mock(config);
    mock.url = await listen(async (request, response) => {
      const { pathname, searchParams } = new URL(request.url, mock.url);
      const cors = { "access-control-allow-origin": "*", "access-control-expose-headers": "retry-after" };
      const send = (status: number, body: string | Buffer, headers = {}) =>
        void response.writeHead(status, { ...cors, connection: "close", ...headers }).end(body);
      if (pathname === "/sdk/v1/playhead.js")
        return send(200, readFileSync(new URL("site/playhead.js", BUILT)), {
          "content-type": "text/javascript; charset=utf-8",
        });
      // The server answers no preflight.
      if (searchParams.get("key") !== KEY || request.method === "OPTIONS") return send(401, "{}");
      if (pathname === "/ingest/v1/config") {
        mock.configRequests += 1;
        return send(mock.configStatus, JSON.stringify({ ...DEFAULTS, ...mock.config }));
      }
      const bytes = await buffer(request).catch(() => undefined);
      if (!bytes) return;
      const reply = mock.take(bytes, Number(searchParams.get("sentAt")));
      if (reply === "cut") request.socket.destroy();
      else if (reply !== "hang") send(reply.status, JSON.stringify(reply.body ?? {}), reply.headers);
    });
    return mock;
  }

  private take(bytes: Buffer, triedAt: number): Reply {
    const segment = { ...JSON.parse(String(gunzipSync(bytes))), triedAt, bytes: bytes.length };
    this.tries.push(segment);
    const reply = this.reply(segment);
    if (reply) return reply;
    const earlier = this.segments.find(({ tabId, index }) => tabId === segment.tabId && index === segment.index);
    if (earlier) expect(segment.events, "an index was used twice").toEqual(earlier.events);
    else this.segments.push(segment);
    return { status: 200, body: { isStored: true } };
  }

  tag(attributes = "") {
    return `<script src="${this.url}/sdk/v1/playhead.js" data-key="${KEY}" ${attributes} async></script>`;
  }

  /** The data of the events of a type that have these fields. */
  data(type: string, fields: object = {}, sessionId?: string) {
    const matcher = expect.objectContaining(fields);
    return this.segments
      .filter((segment) => !sessionId || segment.sessionId === sessionId)
      .toSorted((one, other) => one.index - other.index)
      .flatMap(({ events }) => events)
      .filter((event) => event.type === type && matcher.asymmetricMatch(event.data))
      .map(({ data }) => data);
  }

  snapshots(sessionId?: string) {
    return this.data("replay", { type: 2 }, sessionId);
  }

  logged(sessionId?: string) {
    return this.data("console", {}, sessionId).map(({ args }) => args.join(" "));
  }

  distinct(field: string) {
    return [...new Set(this.segments.map((segment) => segment[field]).filter((value) => value !== undefined))];
  }

  /** The channels of coverage beyond those that every session has. */
  losses() {
    const channels = this.segments.flatMap(({ coverage = [] }) => coverage.map(({ channel }) => channel));
    return [...new Set(channels)].filter((channel) => !["replay", "console", "network"].includes(channel));
  }

  /** All that has left the browser. */
  get text() {
    return JSON.stringify(this.tries);
  }
}
