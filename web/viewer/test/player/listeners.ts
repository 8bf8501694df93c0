import { once } from "node:events";
import { createServer, request as forward, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

export interface Listener extends AsyncDisposable {
  url: string;
  /** TCP connections, with or without a request. */
  connections: number;
  paths: string[];
  cookies: string[];
}

/** A loopback server that notes all that reaches it. */
export async function listen(answer: RequestListener = (_, response) => response.end()): Promise<Listener> {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const listener: Listener = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    connections: 0,
    paths: [],
    cookies: [],
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
    },
  };
  server.on("connection", () => listener.connections++);
  server.on("request", ({ url = "", headers }) => {
    listener.paths.push(url);
    if (headers.cookie) listener.cookies.push(headers.cookie);
  });
  return listener;
}

/** Stands before a server, so that requests to that origin are seen too. */
export function listenBefore(target: string, withheldHeader?: string): Promise<Listener> {
  return listen((request, response) => {
    const { method, headers } = request;
    const onward = forward(target + request.url, { method, headers }, (answer) => {
      const passed = Object.entries(answer.headers).filter(([name]) => name !== withheldHeader);
      answer.pipe(response.writeHead(answer.statusCode ?? 502, Object.fromEntries(passed)));
    });
    request.pipe(onward).on("error", () => response.destroy());
  });
}
