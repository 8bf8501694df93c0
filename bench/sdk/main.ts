// What the SDK costs a page that mostly mutates, beside bare rrweb. docs/performance.md gives the method.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Browser, Page } from "../../web/node_modules/playwright-core";
import { launchChromium } from "../../web/testing/src";
import { PEER, RECORDERS } from "./recorders";
import { startSite } from "./site";
import { watchTasks } from "./tasks";

const GREATEST_RATIO = 1.15;
const LONG_TASK_MS = 50;
const USUAL_ROUNDS = 9;
const LONGEST_ROUND_MS = 120_000;
/** A busy machine's rounds are slower, so it gets fewer. */
const LAST_START_MS = 210_000;

/** Gives what ends the measuring, and a figure for each page. */
type Meter = (browser: Browser, pages: Page[]) => Promise<() => Promise<number[]>>;

const watchThreads: Meter = async (_, pages) => {
  const sessions = await Promise.all(pages.map((page) => page.context().newCDPSession(page)));
  await Promise.all(sessions.map((cdp) => cdp.send("Performance.enable")));
  const read = async (): Promise<number[]> => {
    const answers = await Promise.all(sessions.map((cdp) => cdp.send("Performance.getMetrics")));
    return answers.map(({ metrics }) => 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN));
  };
  const before = await read();
  return async () => (await read()).map((ms, place) => ms - (before[place] ?? NaN));
};

/**
 * Gives a figure for each recorder, from before its script is loaded until all is recorded and sent. They run at the same
 * time, each in a process of its own, so whatever else loads the machine falls on all of them alike.
 */
async function round(meter: Meter): Promise<number[]> {
  const browser = await launchChromium();
  const runs = await Promise.all(
    Object.values(RECORDERS).map(async (record) => ({
      record,
      site: await startSite(),
      page: await browser.newPage(),
    })),
  );
  const measure = async (): Promise<number[]> => {
    for (const { page, site } of runs) {
      await page.goto(site.url);
      await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
    }
    const read = await meter(
      browser,
      runs.map(({ page }) => page),
    );
    const ends = await Promise.all(runs.map(({ record, page, site }) => record(page, site)));
    await Promise.all(runs.map(({ page }) => page.evaluate("work()")));
    await Promise.all(ends.map((end) => end()));
    return read();
  };
  try {
    const figures = await Promise.race([measure(), sleep(LONGEST_ROUND_MS, undefined, { ref: false })]);
    if (!figures) throw new Error(`a round took more than ${LONGEST_ROUND_MS / 1000} s`);
    return figures;
  } finally {
    runs.forEach(({ site }) => site.stop());
    await browser.close();
  }
}

const median = (values: number[]): number => values.toSorted((one, other) => one - other)[values.length >> 1] ?? NaN;

const asked = parseArgs({ options: { rounds: { type: "string" } } }).values.rounds;
const count = Number(asked ?? USUAL_ROUNDS);
if (!Number.isInteger(count) || count < 1) throw new Error("--rounds takes a whole number from 1");
const rounds: number[][] = [];
do rounds.push(await round(watchThreads));
while (rounds.length < count && (asked !== undefined || performance.now() < LAST_START_MS));
// In a round of its own, since tracing costs time.
const longestTasks = await round(watchTasks);

const names = Object.keys(RECORDERS);
console.log(`Medians of ${rounds.length} rounds.\n`);
console.log(`| recorder | main thread, ms | ratio to ${PEER} | range of the ratio | longest task, ms |`);
console.log("|---|--:|--:|--:|--:|");
for (const [place, name] of names.entries()) {
  const times = rounds.map((figures) => figures[place] ?? NaN);
  const ratios = rounds.map((figures) => (figures[place] ?? NaN) / (figures[names.indexOf(PEER)] ?? NaN));
  const [ratio, taskMs] = [median(ratios), longestTasks[place] ?? NaN];
  const range = [Math.min(...ratios), Math.max(...ratios)].map((it) => it.toFixed(2)).join(" to ");
  console.log(`| ${name} | ${median(times).toFixed(0)} | ${ratio.toFixed(2)} | ${range} | ${taskMs.toFixed(0)} |`);
  if (name !== PEER && !(ratio <= GREATEST_RATIO && taskMs < LONG_TASK_MS)) process.exitCode = 1;
}
