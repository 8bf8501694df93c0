// The peer: rrweb's player alone, on a page of a static server that holds the recordings in memory.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Recording, RRWEB } from "./workspace";

const PAGE = `<!doctype html>
<link rel="stylesheet" href="/style.css">
<script src="/replay.js"></script>
<body>
<script type="module">
  const query = new URLSearchParams(location.search);
  const { events } = await (await fetch("/" + query.get("id"))).json();
  const replay = events.filter(({ type }) => type === "replay").map(({ data }) => data);
  const player = new rrwebReplay.Replayer(replay, { root: document.body });
  // Without a time, it shows the first snapshot by itself.
  if (query.has("t")) player.pause(Number(query.get("t")));
</script>`;

export interface BarePlayer {
  url: string;
  stop(): void;
}

export async function serveBarePlayer(recordings: Recording[]): Promise<BarePlayer> {
  const file = (type: string, body: Buffer, caching: string): { headers: Record<string, string>; body: Buffer } => ({
    headers: {
      "content-type": type,
      "content-length": String(body.length),
      "cache-control": caching,
    },
    body,
  });
  const files = new Map([
    ["/", file("text/html", Buffer.from(PAGE), "no-store")],
    ["/style.css", file("text/css", readFileSync(new URL("dist/style.min.css", RRWEB)), "max-age=3600")],
    ["/replay.js", file("text/javascript", readFileSync(new URL("umd/replay.min.js", RRWEB)), "max-age=3600")],
    ...recordings.map(
      (it) => [`/${it.id}`, file("application/json", Buffer.from(JSON.stringify(it)), "no-store")] as const,
    ),
  ]);
  const server = createServer((request, response) => {
    const found = files.get(request.url?.split("?")[0] ?? "");
    response.writeHead(found ? 200 : 404, found?.headers).end(found?.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => void server.close(),
  };
}
