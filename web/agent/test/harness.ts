import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { startShop } from "@playhead/shop";
import { type Api, chromiumFlags, findChromium, isolatedEnv, type Server, startServer } from "@playhead/testing";
import { afterAll, beforeAll, inject, onTestFinished } from "vitest";

export const pathOf = (name: string) => fileURLToPath(new URL(name, import.meta.url));
export const AGENT = inject("agent");
export const BROWSER_FLAGS = [...chromiumFlags, "--no-sandbox"].map((flag) => `--browser-flag=${flag}`);
export const ENV = { ...isolatedEnv, CHROMIUM: findChromium() } as Record<string, string>;

export async function newFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "playhead-agent-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function newShop(bannerDelayMs = 700) {
  const shop = await startShop({ bannerDelayMs });
  onTestFinished(() => shop.stop());
  return shop;
}

/** Serves one page at every path, and counts its requests. */
export async function newSite(html: string) {
  const site = { url: "", requests: 0 };
  const server = createServer((_, response) => {
    site.requests += 1;
    response
      .writeHead(200, { "content-type": "text/html; charset=utf-8" })
      .end(`<!doctype html><link rel="icon" href="data:,">${html}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(site, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

export function node(cwd: string, args: string[], env: object = {}) {
  return new Promise<{ code: number; out: string; err: string }>((resolve) => {
    execFile(process.execPath, args, { cwd, env: { ...ENV, ...env } }, (error, out, err) =>
      resolve({ code: Number(error?.code ?? 0), out, err }),
    );
  });
}

export const agent = (cwd: string, args: string[], env: object = {}) => node(cwd, [AGENT, ...args], env);

/** The official client, on `playhead-agent mcp`. */
export async function connect(cwd: string) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [AGENT, "mcp", ...BROWSER_FLAGS], cwd, env: ENV }),
  );
  onTestFinished(() => client.close());
  const attempt = async (name: string, input: object = {}) => {
    const { isError, content, structuredContent } = await client.callTool(
      { name, arguments: { ...input } },
      undefined,
      { timeout: 120_000 },
    );
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each test knows what it asked for
    return { isError, text: (content as { text: string }[])[0]?.text ?? "", data: structuredContent as any };
  };
  const call = async (name: string, input: object = {}) => {
    const { isError, text, data } = await attempt(name, input);
    if (isError) throw new Error(`${name}: ${text}`);
    return data ?? text;
  };
  const refOf = async (line: string) => {
    const snapshot: string = await call("browser_snapshot");
    return /ref=(\w+)/.exec(snapshot.split("\n").find((it) => it.includes(line)) ?? "")?.[1];
  };
  return { client, attempt, call, refOf };
}

/** One server for the file. Each `runner` has a project and a folder of its own. */
export function useServer() {
  let server: Server;
  beforeAll(async () => void (server = await startServer()));
  afterAll(() => server.stop());
  return {
    get admin(): Api {
      return server.admin;
    },
    get folder(): string {
      return server.folder;
    },
    async runner(role = "reviewer") {
      const [folder, projectId] = [await newFolder(), await server.admin.newProject()];
      await server.admin.prepareForRuns(projectId);
      const env = { PLAYHEAD_URL: server.url, PLAYHEAD_KEY: (await server.admin.newKey(projectId, role)).key };
      async function run(scenario: object, args: string[]) {
        const whole = { version: 1, name: "Buy", goal: "Buy a mug", fixture: "empty", release: "1", ...scenario };
        await writeFile(join(folder, "scenario.json"), JSON.stringify(whole));
        const result = await agent(folder, ["run", "scenario.json", "--json", ...BROWSER_FLAGS, ...args], env);
        const lines = result.out
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line));
        return { ...result, lines };
      }
      /** One run, as the server has it. */
      async function once(scenario: object, args: string[]) {
        const result = await run(scenario, ["--repeat", "1", ...args]);
        const runId = result.lines[0]?.run.id;
        if (!runId) throw new Error(result.err);
        const { recording } = await server.admin.call("recordings.get", {
          recordingId: runId,
        });
        const of = (kind: string) =>
          recording.events.map(({ data }) => data as Record<string, unknown>).filter((it) => it.kind === kind);
        return { ...result, ...(await server.admin.call("runs.get", { runId })), recording, of };
      }
      return { folder, projectId, env, run, once };
    },
  };
}

/** The arguments for an agent that is this script. It has `call`, `say` and `signIn`. */
export function scripted(code: string): string[] {
  return [
    "--",
    process.execPath,
    "--input-type=module",
    "-e",
    `const { call, say, signIn } = await import(${JSON.stringify(pathOf("agents/tools.js"))});\n${code}`,
  ];
}
