// The tools over HTTP, on loopback. The address holds a random part, which other programs and pages cannot guess.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { PROGRAM } from "../program";
import { serverOf, type Tool } from "./tools";

export const ENDPOINT_VARIABLE = "PLAYHEAD_AGENT_MCP_URL";

export interface Endpoint {
  url: string;
  close(): void;
}

export async function serveTools(tools: Tool[]): Promise<Endpoint> {
  const path = `/${randomBytes(24).toString("hex")}`;
  const http = createServer(async (request, response) => {
    if (request.url !== path || request.method !== "POST")
      return void response.writeHead(request.url === path ? 405 : 404).end();
    const [server, transport] = [serverOf(tools), new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })];
    response.on("close", () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}${path}`,
    close: () => http.close().closeAllConnections(),
  };
}

export async function connectTo(url: string): Promise<Client> {
  const client = new Client(PROGRAM);
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  return client;
}
