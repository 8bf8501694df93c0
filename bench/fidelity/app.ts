import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "./workspace";

const START_MS = 120_000;

/** Where one app is set up and run. */
export interface Site {
  port: number;
  url: string;
  /** A path within the folder that `install` filled. */
  installed(path: string): string;
  write(path: string, text: string): void;
  run(...command: string[]): void;
}

export interface App {
  name: string;
  /** Gives the command that serves it on loopback. */
  setUp(site: Site): string[];
  /** `look` takes a screenshot to compare with the replay. */
  visit(page: Page, url: string, look: (name: string) => Promise<void>): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs the app in a new folder, which is also its home, until `use` is done. */
export async function withApp<T>(app: App, apps: string, use: (url: string) => Promise<T>): Promise<T> {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "playhead-fidelity-")), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  // Gitea refuses to run as root otherwise.
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: "true" },
  };
  const [program = "", ...args] = app.setUp({
    port,
    url,
    installed: (path) => join(apps, path),
    write(path, text) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    },
    run: (name = "", ...rest) => void execFileSync(name, rest, { ...options, stdio: "pipe" }),
  });
  const child = spawn(program, args, { ...options, stdio: "ignore" });
  const exited = once(child, "exit");
  try {
    for (const deadline = Date.now() + START_MS; !(await fetch(url).catch(() => {})); await sleep(300)) {
      if (child.exitCode !== null || Date.now() > deadline) throw new Error(`${app.name} did not start`);
    }
    return await use(url);
  } finally {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
}
