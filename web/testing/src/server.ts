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
  /** Kills it, and starts it again on the same port and data. */
  restart(whileDown: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

/** Starts `playhead serve`, or the command in `args`, on a loopback port and a new data folder, empty or restored. */
export async function startServer(args: string[] = ["serve"], backup?: string): Promise<Server> {
  const folder = await mkdtemp(join(tmpdir(), "playhead-web-"));
  if (backup) await playhead(folder, "restore", backup);
  const read = async (name: string): Promise<string> =>
    (await readFile(join(folder, "playhead-data", name), "utf8").catch(() => "")).trim();
  let printed = "";
  let kill = async (): Promise<void> => {};
  const stop = async (): Promise<void> => {
    await kill();
    await rm(folder, { recursive: true, force: true });
  };

  const start = async (address: string): Promise<string> => {
    const child = spawn(playheadBinary(), [...args, "--listen", address, "--log", "warn"], {
      cwd: folder,
      env: { ...isolatedEnv, PLAYHEAD_VIEWER_DIR: process.env.PLAYHEAD_VIEWER_DIR },
      stdio: ["ignore", "pipe", "inherit"],
    });
    child.stdout.setEncoding("utf8").on("data", (text: string) => (printed += text));
    const exited = once(child, "exit");
    kill = async () => {
      child.kill("SIGKILL");
      await exited;
    };
    for (const deadline = Date.now() + START_MS; child.exitCode === null && Date.now() < deadline; await sleep(50)) {
      const url = await read("server.lock");
      if (url) return url;
    }
    await stop();
    throw new Error(`playhead ${args.join(" ")} did not start`);
  };

  const url = await start("127.0.0.1:0");
  const restart = async (whileDown: () => Promise<void>): Promise<void> => {
    await kill();
    await rm(join(folder, "playhead-data", "server.lock"));
    await whileDown();
    await start(new URL(url).host);
  };
  return { url, folder, admin: new Api(url, await read("admin.key")), printed: () => printed, restart, stop };
}
