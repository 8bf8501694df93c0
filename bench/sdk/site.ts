import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { CHANGING_PAGE } from "./page";

const CONFIG = { enabled: true, sampleRate: 1, maskInputs: true, maskSelectors: [], blockSelectors: [] };
const SCRIPTS: Record<string, URL> = {
  "/rrweb.js": new URL("../../web/node_modules/@rrweb/record/dist/record.umd.min.cjs", import.meta.url),
  "/sdk/v1/playhead.js": new URL("../../web/sdk/dist/site/playhead.js", import.meta.url),
};

export interface Segment {
  events: { type: string; data: { type?: number } }[];
  coverage?: { channel: string }[];
}

export interface Site {
  url: string;
  /** They are unpacked only now, so that the page's work does not share a core with that. */
  segments(): Segment[];
  stop(): void;
}

/** Serves the page and both recorders, and stands in for Playhead, whose work is not measured here. */
export async function startSite(): Promise<Site> {
  const bodies: Buffer[] = [];
  const server = createServer(async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const send = (type: string, body: string | Buffer): void =>
      void response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
    const script = SCRIPTS[path];
    if (script) return send("text/javascript", await readFile(script));
    if (path === "/ingest/v1/config") return send("application/json", JSON.stringify(CONFIG));
    if (path !== "/ingest/v1/segments") return send("text/html", CHANGING_PAGE);
    bodies.push(await buffer(request));
    send("application/json", JSON.stringify({ isStored: true }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    segments: () => bodies.map((body) => JSON.parse(String(gunzipSync(body)))),
    stop: () => server.close().closeAllConnections(),
  };
}
