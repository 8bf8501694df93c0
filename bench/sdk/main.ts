// What the SDK costs a page that mostly mutates, beside bare rrweb. docs/performance.md gives the method.

import { parseArgs } from "node:util";
import type { Page } from "../../web/node_modules/playwright-core";
import { launchChromium } from "../../web/testing/src";
import { FRAMES } from "./page";
import { type Site, startSite } from "./site";
import { watchTasks } from "./tasks";

const GREATEST_RATIO = 1.15;
const LONG_TASK_MS = 50;

/** Starts recording, and gives what ends it. That throws if the work was not recorded. */
type Recorder = (page: Page, site: Site) => Promise<() => Promise<void>>;

async function addScript(page: Page, src: string): Promise<void> {
  await page.evaluate(`new Promise((onload) => {
    const script = Object.assign(document.createElement("script"), { src: "${src}", onload });
    script.dataset.key = "unused";
    document.head.append(script);
  }).then(() => null)`);
}

const nothing: Recorder = async () => async () => {};

const bareRrweb: Recorder = async (page) => {
  await addScript(page, "/rrweb.js");
  await page.evaluate("window.events = []; void rrwebRecord.record({ emit: (event) => events.push(event) })");
  return async () => {
    if ((await page.evaluate<number>("events.length")) < FRAMES) throw new Error("rrweb missed changes");
  };
};

const sdk: Recorder = async (page, site) => {
  site.takeSegments();
  await Promise.all([page.waitForResponse(/segments/), addScript(page, "/sdk/v1/playhead.js")]);
  return async () => {
    await page.evaluate("playhead.flush()");
    const segments = site.takeSegments();
    const changes = segments.flatMap(({ events }) => events).filter(({ type }) => type === "replay");
    const hasLoss = segments.some(({ coverage = [] }) => coverage.length > 3);
    if (hasLoss || changes.length < FRAMES) throw new Error("the SDK missed changes");
  };
};

/** From then on, the SDK searches every text for the password. */
const sdkAfterPassword: Recorder = async (page, site) => {
  const end = await sdk(page, site);
  await page.evaluate("document.querySelector('input').value = 'Tr0ub4dor&3-kiln'");
  return end;
};

const PEER = "bare rrweb";
const RECORDERS: Record<string, Recorder> = {
  "no recorder": nothing,
  [PEER]: bareRrweb,
  "the SDK": sdk,
  "the SDK, once a password is filled in": sdkAfterPassword,
};

/** Gives what ends the measuring, and its figure. */
type Meter = (page: Page) => Promise<() => Promise<number>>;

const watchThread: Meter = async (page) => {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Performance.enable");
  const read = async (): Promise<number> =>
    1000 * ((await cdp.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN);
  const before = await read();
  return async () => (await read()) - before;
};

/** In a fresh browser, from before the recorder's script is loaded until all is recorded and sent. */
async function measure(site: Site, record: Recorder, meter: Meter): Promise<number> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
    const read = await meter(page);
    const end = await record(page, site);
    await page.evaluate("work()");
    await end();
    return await read();
  } finally {
    await browser.close();
  }
}

const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "7" } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("--rounds takes a whole number from 1");
const site = await startSite();
try {
  const results = Object.entries(RECORDERS).map(([name, record]) => ({ name, record, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { record, times } of results) times.push(await measure(site, record, watchThread));
  }
  const median = (times: number[] = []): number => times.toSorted((one, other) => one - other)[rounds >> 1] ?? NaN;
  const peerMs = median(results.find(({ name }) => name === PEER)?.times);
  console.log(`| recorder | main thread, median, ms | range, ms | to ${PEER} | longest task, ms |`);
  console.log("|---|--:|--:|--:|--:|");
  for (const { name, record, times } of results) {
    // In a round of its own, since tracing costs time.
    const taskMs = await measure(site, record, watchTasks);
    const [ms, range] = [median(times), [Math.min(...times), Math.max(...times)].map(Math.round).join(" to ")];
    console.log(`| ${name} | ${ms.toFixed(0)} | ${range} | ${(ms / peerMs).toFixed(2)} | ${taskMs.toFixed(0)} |`);
    if (name !== PEER && !(ms / peerMs <= GREATEST_RATIO && taskMs < LONG_TASK_MS)) process.exitCode = 1;
  }
} finally {
  site.stop();
}
