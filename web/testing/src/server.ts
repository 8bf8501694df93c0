import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Api } from "./api";
import { isolatedEnv, playhead, playheadBinary } from "./commands";

const START_MS = 60_000;

export interface Server {
  url: string;
  /** Commands that run in it find the server by themselves. */
  folder: string;
  /** Calls as the administrator. */
  admin: Api;
  /** Its standard output so far. */
  printed(): string;
  stop(): Promise<void>;
}

/** Starts `playhead serve`, or the command in `args`, on a loopback port and a new data folder, empty or restored. */
export async function startServer(args: string[] = ["serve"], backup?: string): Promise<Server> {
  const folder = await mkdtemp(join(tmpdir(), "playhead-web-"));
  if (backup) await playhead(folder, "restore", backup);
  const child = spawn(playheadBinary(), [...args, "--listen", "127.0.0.1:0", "--log", "warn"], {
    cwd: folder,
    env: { ...isolatedEnv, PLAYHEAD_VIEWER_DIR: process.env.PLAYHEAD_VIEWER_DIR },
    stdio: ["ignore", "pipe", "inherit"],
  });
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (printed += text));
  const exited = once(child, "exit");
  const stop = async (): Promise<void> => {
    child.kill("SIGKILL");
    await exited;
    await rm(folder, { recursive: true, force: true });
  };
  const read = async (name: string): Promise<string> =>
    (await readFile(join(folder, "playhead-data", name), "utf8").catch(() => "")).trim();

  for (const deadline = Date.now() + START_MS; child.exitCode === null && Date.now() < deadline; await sleep(50)) {
    const url = await read("server.lock");
    if (url) return { url, folder, admin: new Api(url, await read("admin.key")), printed: () => printed, stop };
  }
  await stop();
  throw new Error(`playhead ${args.join(" ")} did not start`);
}
