import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export async function listen(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function answer(type: string, body: string, status = 200, headers = {}): RequestListener {
  return (_, response) => response.writeHead(status, { "content-type": type, ...headers }).end(body);
}

export function html(body: string, headers = {}): RequestListener {
  return answer(
    "text/html",
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${body}`,
    200,
    headers,
  );
}

/** A text is served as a page. */
export function serve(routes: Record<string, string | RequestListener>) {
  return listen((request, response) => {
    const route = routes[request.url.split("?")[0]] ?? answer("text/plain", "missing", 404);
    (typeof route === "string" ? html(route) : route)(request, response);
  });
}
