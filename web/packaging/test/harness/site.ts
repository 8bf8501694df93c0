import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { onTestFinished } from "vitest";

const TYPES: Record<string, string> = { ".js": "text/javascript", ".css": "text/css", ".json": "application/json" };

/** Gives the address of a server that lasts as long as the test. */
export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** By their paths. One without an ending is a page. */
export function serve(files: Record<string, string>): Promise<string> {
  return listen(({ url = "" }, response) => {
    const type = `${TYPES[extname(url)] ?? "text/html"}; charset=utf-8`;
    response.writeHead(url in files ? 200 : 404, { "content-type": type }).end(files[url]);
  });
}
