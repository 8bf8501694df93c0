import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

type Fault = "no request" | "no answer" | undefined;

/** Stands between the extension and the real server. It keeps every upload, and can lose a request, or lose or change its answer. */
export async function startRelay(target: string) {
  const relay = {
    seen: [] as { path: string; body: Buffer }[],
    faultOf: (_path: string, _body: string): Fault => void [_path, _body],
    answerOf: (_path: string, answer: Buffer): Buffer | string => answer,
    ...(await serve(async (request, response) => {
      const [path, body] = [request.url ?? "", await buffer(request)];
      const fault = relay.faultOf(path, body.toString());
      // Chromium sends a request again if a reused connection breaks.
      response.setHeader("connection", "close");
      if (fault === "no request") return void request.socket.destroy();
      relay.seen.push({ path, body });
      const headers = Object.entries(request.headers).filter(([name]) =>
        ["authorization", "origin", "content-type"].includes(name),
      );
      const answer = await fetch(target + path, {
        method: request.method,
        headers: headers as [string, string][],
        body: body.length ? body : undefined,
      });
      const content = Buffer.from(await answer.arrayBuffer());
      if (fault === "no answer") request.socket.destroy();
      else response.writeHead(answer.status).end(relay.answerOf(path, content));
    })),
  };
  return relay;
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;
