import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { eventWithTime } from "@rrweb/types";
import { vi } from "vitest";
import { isolatedEnv, playhead, playheadBinary, withFolder } from "./playhead";

/** Runs `use` beside a server, which commands that run in the given folder find by themselves. */
function withServer<T>(use: (folder: string) => Promise<T>): Promise<T> {
  return withFolder(async (folder) => {
    const server = spawn(playheadBinary(), ["serve", "--listen", "127.0.0.1:0", "--log", "warn"], {
      cwd: folder,
      env: isolatedEnv,
      stdio: ["ignore", "ignore", "inherit"],
    });
    const exited = once(server, "exit");
    try {
      await vi.waitFor(() => playhead(folder, "list"), { timeout: 30_000, interval: 200 });
      return await use(folder);
    } finally {
      server.kill();
      await exited;
    }
  });
}

/** Imports events into a fresh server, and reads them back from the exported evidence folder. */
export function importAndExport(events: eventWithTime[]): Promise<eventWithTime[]> {
  return withServer(async (folder) => {
    await writeFile(join(folder, "visit.json"), JSON.stringify(events));
    const { recordingId } = JSON.parse(await playhead(folder, "import", "--json", "visit.json"));
    await playhead(folder, "export", recordingId, "--out", "evidence");
    return JSON.parse(await readFile(join(folder, "evidence/replay/events.json"), "utf8"));
  });
}
