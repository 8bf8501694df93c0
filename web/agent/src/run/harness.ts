// One run, from its start to its evidence.

import { reasonOf, Secrets } from "@playhead/capture";
import type { Plan, Recording } from "@playhead/recording";
import { zipSync, unzipSync } from "fflate";
import { request } from "playwright-core";
import { type BrowserOptions, launchBrowser } from "../browser/launch";
import { fill, type Parameters } from "../flow/parameters";
import { type Sandbox, verify } from "./assertions";
import type { Executor } from "./executors";
import type { Journal } from "./journal";
import type { Parcel } from "./parcel";
import type { Recorder, Scenario } from "./scenario";
import { learnParameters, withoutSecrets } from "./secrets";
import { Stage } from "./stage";

const RUN_ENTRY = "playhead-run.json";

export interface Setting {
  scenario: Scenario;
  plan: Plan;
  params: Parameters;
  tags: Record<string, string>;
  journal: Journal;
  /** Starts the run on the server, and gives its id. */
  register(): Promise<string>;
}

export async function runInBrowser(
  setting: Setting,
  executor: Executor,
  options: BrowserOptions & { recorders: Recorder[]; interrupt: AbortSignal },
): Promise<Parcel> {
  const { scenario, plan, params, journal } = setting;
  journal.add({ kind: "start", plan }, 0);
  const browser = await launchBrowser(options, {
    locale: scenario.locale,
    viewport: scenario.viewport,
    withCdp: executor.wantsCdp,
  });
  try {
    const page = browser.context.pages()[0] ?? (await browser.context.newPage());
    const stage = new Stage(browser, page, scenario, journal, options.recorders);
    const sandbox = sandboxOf(setting, browser.context.request);
    await stage.checkMasks();
    const runId = await setting.register();
    await setUp(scenario, sandbox);
    await stage
      .prepare(params)
      .catch((cause) => Promise.reject(new Error(`the scenario's url did not open: ${reasonOf(cause)}`, { cause })));
    const seen = [
      ...((await stage.seesShifts()) ? (["layoutShifts"] as const) : []),
      ...(executor.wantsCdp ? [] : (["targets"] as const)),
    ];
    journal.add({ kind: "observing", time: executor.observes, page: seen });
    await stage.noteAccessibility();
    journal.waited("startup", 0);

    const stopper = new AbortController();
    const timer = setTimeout(() => stopper.abort("timedOut"), scenario.timeoutMs);
    journal.add({ kind: "goal" });
    const signal = AbortSignal.any([stopper.signal, options.interrupt]);
    const end = await executor
      .run({ goal: fill(scenario.goal, params), stage, journal, signal })
      .finally(() => clearTimeout(timer));
    stopper.abort("finished");
    journal.add({ kind: "agentEnd", ...end });
    await verifyAll(setting, { ...sandbox, page: browser.context.pages().at(-1) ?? page });

    await stage.noteAccessibility();
    const { evidence, secrets } = await stage.strike();
    return { ...evidence, runId, recording: assemble(setting, { ...evidence.recording, id: runId }, secrets) };
  } finally {
    await browser.close();
  }
}

/** The agent has already worked, elsewhere. Only the sandbox's state can still be checked. */
export async function runOfTrace(setting: Setting, trace: Buffer): Promise<Parcel> {
  const { scenario, plan, journal } = setting;
  const entries = unzip(trace);
  const runId = await setting.register();
  for (const event of [{ kind: "start", plan }, { kind: "goal" }, { kind: "agentEnd", ending: "finished" }] as const)
    journal.add(event);
  const client = await request.newContext();
  await verifyAll(setting, sandboxOf(setting, client)).finally(() => client.dispose());
  const recording: Recording = {
    schemaVersion: 1,
    id: runId,
    startedAt: new Date(journal.startedAt).toISOString(),
    durationMs: 0,
    mode: "session",
    url: scenario.url,
    environment: {},
    privacy: { maskText: false, maskInputs: false, networkBodies: true },
    coverage: [],
    events: [],
  };
  const secrets = new Secrets();
  learnParameters(secrets, setting.params);
  const run = Buffer.from(JSON.stringify(assemble(setting, recording, secrets)));
  return { runId, trace: Buffer.from(zipSync({ ...entries, [RUN_ENTRY]: run }, { level: 1 })), screenshots: [] };
}

function unzip(trace: Buffer): Record<string, Uint8Array> {
  let [room, entries] = [512 * 1024 * 1024, {}];
  try {
    entries = unzipSync(trace, { filter: ({ originalSize }) => (room -= originalSize) >= 0 });
  } catch (cause) {
    throw new Error("--trace: the file is not a zip archive, or is damaged", { cause });
  }
  if (room < 0) throw new Error("--trace: unpacked, the trace is over the limit of 512 MiB");
  if (!Object.keys(entries).some((name) => name.endsWith(".trace")))
    throw new Error("--trace: the archive is no Playwright trace");
  return entries;
}

function sandboxOf({ scenario, params }: Setting, request: Sandbox["request"]): Sandbox {
  const headersOf: Sandbox["headersOf"] = (headers = {}) =>
    Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value, params)]));
  return { baseUrl: scenario.url, request, headersOf };
}

async function setUp({ setup }: Scenario, { baseUrl, request, headersOf }: Sandbox): Promise<void> {
  for (const [index, { method, url, headers, body }] of setup.entries()) {
    const sent = request.fetch(new URL(url, baseUrl).href, { method, headers: headersOf(headers), data: body });
    const problem = await sent.then(
      (response) => (response.ok() ? "" : `the answer was ${response.status()}`),
      reasonOf,
    );
    if (problem) throw new Error(`setup[${index}] failed: ${problem}`);
  }
}

async function verifyAll({ scenario, journal }: Setting, sandbox: Sandbox): Promise<void> {
  for (const [index, assertion] of scenario.assertions.entries())
    journal.add({ kind: "assertion", index, ...(await verify(assertion, sandbox)) });
  journal.add({ kind: "verified" });
}

function assemble({ journal, tags }: Setting, recording: Recording, secrets: Secrets): Recording & { tags: object } {
  const all = [...withoutSecrets(journal.events(), secrets), ...recording.events].sort(
    (one, other) => one.atMs - other.atMs,
  );
  const durationMs = Math.ceil(Math.max(recording.durationMs, all.at(-1)?.atMs ?? 0));
  return {
    ...recording,
    durationMs,
    tags,
    events: all.map(({ atMs, type, data }, seq) => ({ seq, atMs, type, data })),
  };
}
