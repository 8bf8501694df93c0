// An agent that starts its MCP servers itself, as most do.

import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "test", version: "1" });
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: [process.argv[2], "mcp"], env: process.env }),
);
for (const key of ["Tab", "opensesame"]) await client.callTool({ name: "browser_key", arguments: { key } });
await client.close();
