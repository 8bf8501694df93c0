// For the tests' agents: the run's tools, through the official client.

import process from "node:process";
import { URL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const client = new Client({ name: "test", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.PLAYHEAD_AGENT_MCP_URL)));

export async function call(name, input = {}) {
  return (await client.callTool({ name, arguments: input })).content[0].text;
}

export function say(report) {
  process.stdout.write(`${JSON.stringify(report)}\n`);
}

export async function signIn({ email, password }) {
  await call("browser_fill", { selector: { label: "Email" }, text: email });
  await call("browser_fill", { selector: { label: "Password" }, text: password });
  await call("browser_click", { selector: { testId: "sign-in" } });
}
