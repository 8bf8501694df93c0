// The repeats of one scenario by one agent.

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { Plan } from "@playhead/recording";
import { Api, type ServerOptions } from "../api";
import type { BrowserOptions } from "../browser/launch";
import { allParametersOf, namesIn, type Parameters, resolveParameters } from "../flow/parameters";
import { FlowStore } from "../flow/store";
import { checked, messageOf, readChecked, readInput } from "../input";
import { commandExecutor, type Executor, flowExecutor } from "./executors";
import { runInBrowser, runOfTrace, type Setting } from "./harness";
import { Journal } from "./journal";
import { type Finished, keep, type Parcel, send } from "./parcel";
import { type Recorder, RECORDERS, Scenario, titleOf } from "./scenario";

const REPEATS = { standard: 3, critical: 5 };

export interface SeriesOptions extends BrowserOptions, ServerOptions {
  flow?: string;
  flows: string;
  trace?: string[];
  cdp?: boolean;
  agent?: string;
  repeat?: number;
  url?: string;
  release?: string;
  without?: Recorder[];
  param?: Parameters;
  subject?: string;
  tag?: Record<string, string>;
}

export interface Series {
  api: Api;
  id: string;
  /** Each run's result, as it comes. */
  runs(interrupt: AbortSignal): AsyncGenerator<Finished>;
}

/** All that the user gave is checked before anything starts. */
export async function prepareSeries(path: string, command: string[], options: SeriesOptions): Promise<Series> {
  const written = await readChecked(Scenario, path);
  const scenario = checked(
    Scenario,
    { ...written, url: options.url ?? written.url, release: options.release ?? written.release },
    "the flags",
  );
  const store = new FlowStore(options.flows);
  const flow = options.flow === undefined ? undefined : await store.load(store.pathOf(options.flow));
  const headers = [...scenario.setup, ...scenario.assertions].flatMap((it) =>
    Object.values(("headers" in it && it.headers) || {}),
  );
  const names = [
    ...[scenario.goal, ...headers].flatMap(namesIn),
    ...(flow ? allParametersOf({ ...flow, startUrl: undefined }) : []),
  ];
  const params = resolveParameters([...new Set(names)], options.param ?? {});
  const traces = await Promise.all((options.trace ?? []).map(readInput));

  let executor: Executor | undefined;
  if (traces.length === 0)
    executor = flow ? flowExecutor(flow, params, scenario.url) : commandExecutor(command, options.cdp ?? false);
  const recorders = RECORDERS.filter((name) => !options.without?.includes(name));
  const agent = {
    id: options.agent ?? flow?.name ?? basename(command[0] ?? "playwright"),
    executor: executor?.kind ?? ("trace" as const),
  };
  const plan = planOf(
    scenario,
    agent,
    executor ? ["dom", "network", ...recorders, ...(options.headed ? ["headed"] : [])] : ["playwright-trace"],
  );
  const [api, seriesId] = [await Api.connect(options), randomUUID()];
  const projectId = await api.projectId();

  async function once(work: (setting: Setting) => Promise<Parcel>): Promise<Finished> {
    const [journal, label] = [new Journal(), { threadId: "", subjectId: options.subject }];
    const register = async (): Promise<string> => {
      const input = { projectId, plan, seriesId, subjectId: label.subjectId, idempotencyKey: randomUUID() };
      const started = await api.call("runs.start", input);
      label.threadId = started.threadId;
      return started.runId;
    };
    const parcel = {
      ...(await work({ scenario, plan, params, tags: options.tag ?? {}, journal, register })),
      ...label,
    };
    return send(api, parcel, () => journal.at()).catch(async (cause) => {
      const path = await keep(parcel, journal.at());
      throw new Error(`${messageOf(cause)}\nThe run is kept. To send it: playhead-agent upload ${path}`, { cause });
    });
  }

  async function* runs(interrupt: AbortSignal): AsyncGenerator<Finished> {
    for (const trace of traces) yield await once((setting) => runOfTrace(setting, trace));
    for (
      let left = options.repeat ?? REPEATS[scenario.criticality];
      executor && left > 0 && !interrupt.aborted;
      left--
    ) {
      const chosen = executor;
      yield await once((setting) => runInBrowser(setting, chosen, { ...options, recorders, interrupt }));
    }
  }
  return { api, id: seriesId, runs };
}

function planOf(scenario: Scenario, agent: Plan["agent"], capture: string[]): Plan {
  const { name, goal, url, fixture, release, locale, viewport, network, criticality, masks } = scenario;
  // Headers are for getting in, and say nothing of what is checked.
  const assertions = scenario.assertions.map((it) => ({ ...it, headers: undefined, title: titleOf(it) }));
  return {
    scenario: { name, goal, url, fixture, release, locale, viewport, network, criticality, masks, assertions },
    agent,
    capture,
  };
}
