// What recording costs a page: the extension beside bare rrweb. docs/performance.md gives the method.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Chrome, unpack } from "../../web/extension/test/harness/browser";
import { serve } from "../../web/extension/test/harness/relay";
import type { Page } from "../../web/node_modules/playwright-core";
import { BUSY_PAGE, FRAMES, FRAMES_PER_REQUEST } from "./busyPage";

const GREATEST_RATIO = 1.2;
const RRWEB = new URL("../../web/node_modules/@rrweb/record/dist/record.umd.min.cjs", import.meta.url);

/** Starts recording, and gives what stops it. That throws if the work was not recorded. */
type Recorder = (chrome: Chrome, page: Page) => Promise<() => Promise<void>>;

const nothing: Recorder = async () => async () => {};

const bareRrweb: Recorder = async (_, page) => {
  await page.evaluate(`${await readFile(RRWEB, "utf8")};
    window.events = []; window.stop = rrwebRecord.record({ emit: (event) => events.push(event) }); null`);
  return async () => {
    if ((await page.evaluate<number>("stop(), events.length")) < FRAMES) throw new Error("rrweb missed changes");
  };
};

function extension(button: string): Recorder {
  return async (chrome, page) => {
    const popup = await chrome.openPopup(page);
    await popup.getByText("Options", { exact: true }).click();
    await popup.getByRole("button", { name: button }).click();
    await page.locator("playhead-overlay").waitFor({ state: "attached" });
    return async () => {
      const { counts, problems } = await chrome.inExtension<{
        counts: { requests: number };
        problems: string[];
      }>(`(async () => {
        const { value } = await chrome.runtime.sendMessage({ name: "status" });
        await chrome.runtime.sendMessage({ name: "stop" });
        return value;
      })()`);
      if (problems.length > 0 || counts.requests < FRAMES / FRAMES_PER_REQUEST)
        throw new Error(`the capture is incomplete: ${problems}`);
    };
  };
}

const PEER = "bare rrweb";
const RECORDERS: Record<string, Recorder> = {
  "no recorder": nothing,
  [PEER]: bareRrweb,
  "the extension, session only": extension("Record session only"),
  "the extension, with video": extension("Record video + session"),
};

/** The processor time of the page's main thread, from before the recorder starts until it has stopped. */
async function mainThreadMs(folder: string, url: string, record: Recorder): Promise<number> {
  const chrome = await Chrome.launch(folder);
  try {
    await chrome.inExtension(`chrome.storage.local.set({ server: "${url}", key: "unused", project: "unused" })`);
    const page = await chrome.open(url);
    const cdp = await chrome.context.newCDPSession(page);
    await cdp.send("Performance.enable");
    const read = async (): Promise<number> =>
      1000 *
      ((await cdp.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN);
    await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
    const before = await read();
    const stop = await record(chrome, page);
    await page.evaluate("work()");
    await stop();
    return (await read()) - before;
  } finally {
    await chrome.context.close();
  }
}

const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "7" } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("--rounds takes a whole number from 1");
const folder = await mkdtemp(join(tmpdir(), "playhead-bench-"));
const site = await serve((request, response) => {
  if (request.url === "/") response.writeHead(200, { "content-type": "text/html" }).end(BUSY_PAGE);
  else
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ open: 101.5, close: 99.25 }));
});
try {
  await unpack(folder);
  const results = Object.entries(RECORDERS).map(([name, record]) => ({ name, record, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { record, times } of results) times.push(await mainThreadMs(folder, site.url, record));
  }
  const medians = new Map(
    results.map(({ name, times }) => [name, times.toSorted((one, other) => one - other)[rounds >> 1] ?? NaN]),
  );
  console.log(`| recorder | main thread, median, ms | to ${PEER} |\n|---|--:|--:|`);
  for (const [name, ms] of medians) {
    const ratio = ms / (medians.get(PEER) ?? NaN);
    console.log(`| ${name} | ${ms.toFixed(0)} | ${ratio.toFixed(2)} |`);
    if (!(ratio <= GREATEST_RATIO)) process.exitCode = 1;
  }
} finally {
  await Promise.all([site.stop(), rm(folder, { recursive: true })]);
}
