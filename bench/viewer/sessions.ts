// The first frame of a two-hour session beside that of a two-minute one.

import { compareVisits, type Contender } from "./visits";
import { type Shape, Writer } from "./workload";
import { type Browser, type Server, VisitorTab } from "./workspace";

const MINUTE_MS = 60_000;
const SEGMENT_MS = 5000;
const RECORDING_MS = 5 * MINUTE_MS;
const WORDS_EACH = 8;
const INDEXING_WAIT_MS = 30_000;

interface Pace extends Shape {
  segmentBytes: number;
}

const PACES: Pace[] = [
  { name: "a usual tab, 10 kB every 5 s", rows: 300, replayShare: 0.8, segmentBytes: 10_000 },
  { name: "a busy tab, 50 kB every 5 s", rows: 300, replayShare: 0.8, segmentBytes: 50_000 },
];

/** Sends one tab that is never idle. Its recordings are as long as they can be, which is the worst case for a seek. */
async function record(server: Server, pace: Pace, durationMs: number): Promise<Contender & { about: string }> {
  const name = { projectId: await server.admin.newProject(), sessionId: "visit" };
  const recorder = await server.admin.newKey(name.projectId, "recorder");
  const tab = new VisitorTab(recorder, { sessionId: name.sessionId, tabId: "tab", startMs: Date.now() - durationMs });
  const writer = new Writer(pace, WORDS_EACH);
  for (let fromMs = 0; fromMs < durationMs; fromMs += SEGMENT_MS) {
    const [toMs, events] = [fromMs + SEGMENT_MS, fromMs === 0 ? writer.opening() : []];
    for (let bytes = 1; bytes < pace.segmentBytes;) {
      const next = writer.next(fromMs + Math.ceil((bytes / pace.segmentBytes) * (SEGMENT_MS - 10)));
      events.push(...next);
      bytes += JSON.stringify(next).length;
    }
    if (toMs === durationMs) events.push(writer.ending(toMs - 1));
    await tab.send(events, { final: toMs % RECORDING_MS === 0 });
    // Keeps the backlog within what one flush waits for.
    if (toMs % RECORDING_MS === 0 || toMs === durationMs) await server.admin.call("sessions.flush", name);
  }
  const { session, recordings } = await server.admin.call("sessions.get", name);
  for (const { id } of recordings) {
    const { state } = await server.admin.call("recordings.status", { recordingId: id, waitMs: INDEXING_WAIT_MS });
    if (state !== "indexed") throw new Error(`a recording is ${state}`);
  }
  const about = `${session.eventCount} events in ${recordings.length} recordings`;
  return { url: `${server.url}/sessions/${name.projectId}/${name.sessionId}?`, endMs: durationMs, about };
}

/** Gives the targets that were missed. */
export async function measureSessions(browser: Browser, server: Server, rounds: number): Promise<string[]> {
  const missed: string[] = [];
  for (const pace of PACES) {
    const [long, short] = [await record(server, pace, 120 * MINUTE_MS), await record(server, pace, 2 * MINUTE_MS)];
    console.log(`\n${pace.name}: ${long.about}, beside ${short.about}\n`);
    console.log("| median, ms | two hours | two minutes | ratio |\n|---|--:|--:|--:|");
    const slow = await compareVisits(browser, server, [long, short], rounds);
    missed.push(...slow.map((name) => `${pace.name}: ${name}`));
  }
  return missed;
}
