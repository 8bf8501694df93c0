// The viewer beside rrweb's bare player. docs/performance.md gives the method.

import { parseArgs } from "node:util";
import { serveBarePlayer } from "./barePlayer";
import { timeFrame } from "./frameTime";
import { scrollFeed } from "./scrolling";
import { DURATION_MS, FOOTER, recordingLike, type Shape } from "./workload";
import { type Browser, type BrowserContext, launchChromium, type Server, SESSION_PATH, startServer } from "./workspace";

const GREATEST_RATIO = 1.5;
const SHAPES: Shape[] = [
  { name: "a large page, mostly replay", rows: 2000, replayShare: 0.9 },
  { name: "a small page, mostly other channels", rows: 100, replayShare: 0.4 },
];
const VISITS = [
  {
    name: "first frame, first visit",
    query: "",
    text: FOOTER.first,
    isCached: false,
  },
  {
    name: "first frame, app cached",
    query: "",
    text: FOOTER.first,
    isCached: true,
  },
  {
    name: "a link to the end, app cached",
    query: `t=${DURATION_MS + 500}`,
    text: FOOTER.last,
    isCached: true,
  },
];

function median(numbers: number[]): number {
  return numbers.toSorted((left, right) => left - right)[Math.floor(numbers.length / 2)] ?? NaN;
}

async function signedIn<T>(browser: Browser, server: Server, use: (context: BrowserContext) => Promise<T>): Promise<T> {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
  });
  const signIn = {
    data: { key: server.admin.key },
    headers: { origin: server.url },
    failOnStatusCode: true,
  };
  await context.request.post(server.url + SESSION_PATH, signIn);
  return use(context).finally(() => context.close());
}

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

  const missed: string[] = [];
  for (const { name, query, text, isCached } of VISITS) {
    const time = (url: string): Promise<number> =>
      signedIn(browser, server, async (context) => {
        if (isCached) await timeFrame(context, url + query, text);
        return timeFrame(context, url + query, text);
      });
    const [ourTimes, theirTimes]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      ourTimes.push(await time(ours));
      theirTimes.push(await time(theirs));
    }
    const [our, their] = [median(ourTimes), median(theirTimes)];
    console.log(`| ${name} | ${our.toFixed(0)} | ${their.toFixed(0)} | ${(our / their).toFixed(2)} |`);
    if (our / their > GREATEST_RATIO) missed.push(`${shape.name}: ${name}`);
  }
  bare.stop();

  const { pages, pixels, longTasksMs } = await signedIn(browser, server, (context) => scrollFeed(context, ours));
  console.log(`\nLong tasks in ${pages} pages and ${pixels} px of the feed, ms: ${longTasksMs.join(", ") || "none"}`);
  return longTasksMs.length > 0 ? [...missed, `${shape.name}: long tasks`] : missed;
}

const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "9" } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("--rounds takes a whole number from 1");
const [server, browser] = [await startServer(), await launchChromium()];
try {
  const missed: string[] = [];
  for (const shape of SHAPES) missed.push(...(await measure(browser, server, shape, rounds)));
  for (const target of missed) console.error(`Missed: ${target}`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
