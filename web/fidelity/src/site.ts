import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { fetched, served, transported } from "./planted";

const folder = new URL("../site/", import.meta.url);
const planted: Record<string, string> = { ...served, ...fetched, ...transported };
const contentTypes: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

function readWithSecrets(name: string): string {
  return readFileSync(new URL(name, folder), "utf8").replace(/{{(\w+)}}/g, (_, key: string) => {
    const value = planted[key];
    if (value === undefined) throw new Error(`${name} asks for the unknown value ${key}`);
    return value;
  });
}

/** Serves the shop on loopback while `use` runs, so nothing afterwards can lean on it. */
export async function withSite<T>(use: (url: string) => Promise<T>): Promise<T> {
  const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readWithSecrets(name)]));
  const server = createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    response.writeHead(files.has(path) ? 200 : 404, {
      "content-type": contentTypes[extname(path)] ?? "text/plain",
      "set-cookie": `sid=${transported.sessionCookie}; HttpOnly`,
    });
    response.end(files.get(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
