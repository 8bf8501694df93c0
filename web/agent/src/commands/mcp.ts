import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Command } from "commander";
import { ENDPOINT_VARIABLE } from "../mcp/endpoint";
import { serverOf } from "../mcp/tools";
import { openWorkbench, type WorkbenchOptions } from "../mcp/workbench";
import { withBrowser } from "./options";

export function addMcp(program: Command): void {
  const about = "serve the browser tools and the recorder on standard input and output; within a run, that run's tools";
  withBrowser(program.command("mcp").description(about)).action(async (options: WorkbenchOptions) => {
    const [stdio, url] = [new StdioServerTransport(), process.env[ENDPOINT_VARIABLE]];
    const ended = new Promise((resolve) => {
      process.stdin.once("end", resolve);
      process.once("SIGTERM", resolve).once("SIGINT", resolve);
    });
    if (url) {
      await bridge(stdio, new StreamableHTTPClientTransport(new URL(url)));
      return ended.then(() => stdio.close());
    }
    const { tools, close } = openWorkbench(options);
    await serverOf(tools).connect(stdio);
    await ended.then(close);
    await stdio.close();
  });
}

async function bridge(stdio: StdioServerTransport, http: StreamableHTTPClientTransport): Promise<void> {
  http.onmessage = (message) => void stdio.send(message);
  stdio.onmessage = (message) =>
    void http.send(message).catch(() => {
      const error = { code: -32000, message: "the run has ended" };
      return "id" in message ? stdio.send({ jsonrpc: "2.0", id: message.id, error }) : undefined;
    });
  await Promise.all([http.start(), stdio.start()]);
}
