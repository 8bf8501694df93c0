import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { playhead, startServer } from "@playhead/testing";
import type { eventWithTime } from "@rrweb/types";

/** Imports events into a fresh server, and reads them back from the exported evidence folder. */
export async function importAndExport(events: eventWithTime[]): Promise<eventWithTime[]> {
  const { folder, stop } = await startServer();
  try {
    await writeFile(join(folder, "visit.json"), JSON.stringify(events));
    const { recordingId } = JSON.parse(await playhead(folder, "import", "--json", "visit.json"));
    await playhead(folder, "export", recordingId, "--out", "evidence");
    return JSON.parse(await readFile(join(folder, "evidence/replay/events.json"), "utf8"));
  } finally {
    await stop();
  }
}
