import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const repository = fileURLToPath(new URL("../../../", import.meta.url));

/** A relative PLAYHEAD_BIN starts at the repository's root, like the default. */
export function playheadBinary(): string {
  const path = resolve(repository, process.env.PLAYHEAD_BIN || "target/debug/playhead");
  if (!existsSync(path)) throw new Error(`${path} is missing; run cargo build, or set PLAYHEAD_BIN`);
  return path;
}

/** Without the caller's settings, which could point a command at a server of theirs. */
export const isolatedEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("PLAYHEAD_")),
);

/** Runs a command in `folder` and gives its output; a failure throws with its message. */
export async function playhead(folder: string, ...args: string[]): Promise<string> {
  const options = { cwd: folder, env: isolatedEnv, maxBuffer: Infinity };
  return (await promisify(execFile)(playheadBinary(), args, options)).stdout;
}

export async function withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "playhead-web-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
