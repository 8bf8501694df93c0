// Commands are separate processes, so a recording's browser lives in one of its own, which they call.

import { fork } from "node:child_process";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { writeWhole } from "../flow/store";
import { connectTo, ENDPOINT_VARIABLE, serveTools } from "../mcp/endpoint";
import { serverOf, type Tool } from "../mcp/tools";
import { openWorkbench, type WorkbenchOptions } from "../mcp/workbench";
import { PROGRAM } from "../program";

const IDLE_MS = 3_600_000;
/** A replay is one call. */
export const CALL_OPTIONS = { timeout: 3_600_000 };

const addressFile = ({ flows }: WorkbenchOptions): string => join(flows, ".browser");

/** A run's browser, or that of `flow start`. */
export async function runningBrowser(options: WorkbenchOptions): Promise<Client | undefined> {
  const url = process.env[ENDPOINT_VARIABLE];
  if (url) return connectTo(url);
  const written = await readFile(addressFile(options), "utf8").catch(() => "");
  return written.startsWith("http://127.0.0.1:") ? connectTo(written).catch(() => undefined) : undefined;
}

export async function startBrowser(options: WorkbenchOptions): Promise<Client> {
  const [, program = ""] = process.argv;
  const child = fork(program, ["keep-browser", JSON.stringify(options)], {
    detached: true,
    stdio: "ignore",
    execArgv: [],
  });
  const url = await new Promise<string>((resolve, reject) => {
    child
      .once("message", resolve)
      .once("exit", () => reject(new Error(`the browser's process ended; can it write to ${options.flows}?`)));
  });
  child.disconnect();
  child.unref();
  return connectTo(url);
}

/** Ends once no flow is being recorded, or after an hour without a call. */
export async function keepBrowser(options: WorkbenchOptions): Promise<void> {
  const { tools, isRecording, close } = openWorkbench(options);
  const end = async (): Promise<void> => {
    await rm(addressFile(options), { force: true });
    await close();
    // After the answer that is on its way.
    setTimeout(() => process.exit(), 500);
  };
  const idle = setTimeout(end, IDLE_MS);
  const watched = (it: Tool): Tool => ({
    ...it,
    call: (input) => it.call(input).finally(() => (isRecording() ? idle.refresh() : end())),
  });
  const { url } = await serveTools(tools.map(watched));
  await writeWhole(addressFile(options), url, 0o600);
  process.on("SIGTERM", end).send?.(url);
}

/** In a browser of its own, if none is running. */
export async function callTool(
  client: Client | undefined,
  options: WorkbenchOptions,
  name: string,
  input: object,
): Promise<CallToolResult> {
  const workbench = client ? undefined : openWorkbench(options);
  const caller = client ?? new Client(PROGRAM);
  if (workbench) {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([serverOf(workbench.tools).connect(far), caller.connect(near)]);
  }
  try {
    return (await caller.callTool({ name, arguments: { ...input } }, undefined, CALL_OPTIONS)) as CallToolResult;
  } finally {
    await Promise.all([caller.close(), workbench?.close()]);
  }
}
