// The viewer beside rrweb's bare player, and a long session beside a short one. docs/performance.md gives the method.

import { parseArgs } from "node:util";
import { serveBarePlayer } from "./barePlayer";
import { scrollFeed } from "./scrolling";
import { measureSessions } from "./sessions";
import { compareVisits, signedIn } from "./visits";
import { DURATION_MS, recordingLike, type Shape } from "./workload";
import { type Browser, launchChromium, type Server, startServer } from "./workspace";

const SHAPES: Shape[] = [
  { name: "a large page, mostly replay", rows: 2000, replayShare: 0.9 },
  { name: "a small page, mostly other channels", rows: 100, replayShare: 0.4 },
];

/** Gives the targets that were missed. */
async function measure(browser: Browser, server: Server, shape: Shape, rounds: number): Promise<string[]> {
  const recording = recordingLike(shape);
  await server.admin.upload(recording, {
    projectId: await server.admin.newProject(),
  });
  const bare = await serveBarePlayer([recording]);
  const [ours, theirs] = [`${server.url}/recordings/${recording.id}?`, `${bare.url}/?id=${recording.id}&`];
  const mebibytes = (JSON.stringify(recording).length / 2 ** 20).toFixed(1);
  console.log(`\n${shape.name}: ${mebibytes} MiB, ${recording.events.length} events\n`);
  console.log("| median, ms | Playhead | bare player | ratio |\n|---|--:|--:|--:|");

  const endMs = DURATION_MS + 500;
  const slow = await compareVisits(
    browser,
    server,
    [
      { url: ours, endMs },
      { url: theirs, endMs },
    ],
    rounds,
  );
  const missed = slow.map((name) => `${shape.name}: ${name}`);
  bare.stop();

  const { pages, pixels, longTasksMs } = await signedIn(browser, server, (context) => scrollFeed(context, ours));
  console.log(`\nLong tasks in ${pages} pages and ${pixels} px of the feed, ms: ${longTasksMs.join(", ") || "none"}`);
  return longTasksMs.length > 0 ? [...missed, `${shape.name}: long tasks`] : missed;
}

const { values } = parseArgs({
  options: { rounds: { type: "string", default: "9" }, "only-sessions": { type: "boolean" } },
});
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("--rounds takes a whole number from 1");
const [server, browser] = [await startServer(), await launchChromium()];
try {
  const missed: string[] = [];
  for (const shape of values["only-sessions"] ? [] : SHAPES)
    missed.push(...(await measure(browser, server, shape, rounds)));
  missed.push(...(await measureSessions(browser, server, rounds)));
  for (const target of missed) console.error(`Missed: ${target}`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
