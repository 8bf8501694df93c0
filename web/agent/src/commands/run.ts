import { resolve } from "node:path";
import type { Measure, Standing } from "@playhead/client";
import { type Command, Option } from "commander";
import open from "open";
import { Api, type ServerOptions } from "../api";
import { variableOf } from "../flow/parameters";
import { writeWhole } from "../flow/store";
import { lineOfProblem, toJunit } from "../run/junit";
import { type Finished, sendKept } from "../run/parcel";
import type { SeriesOptions } from "../run/series";
import { RECORDERS } from "../run/scenario";
import { appended, pair, print, wholeNumber, withBrowser, withServer } from "./options";

const VERDICTS: Record<Standing["verdict"], string> = {
  passed: "passed every time",
  reproducible: "the failure is reproducible",
  "one-off": "the failure is a one-off",
  unverified: "unverified",
  incomplete: "too few runs to tell",
};

interface Output {
  json?: boolean;
  junit?: string;
  report?: string;
  open?: boolean;
  by?: "series" | "release";
}

export function addRun(program: Command): void {
  const withOutput = (command: Command): Command =>
    withServer(command)
      .option("--report <FILE>", "write the HTML report")
      .option("--open", "open the report")
      .option("--json", "print lines of JSON");
  withBrowser(withOutput(program.command("run <scenario> [command...]")))
    .description("run a scenario with a flow, traces, or the command after --")
    .option("--flow <FLOW>", "the agent is this flow: its id or its file")
    .option("--trace <FILE>", "the agent made this Playwright trace; one for each run", appended)
    .option("--cdp", "give the command a CDP address, in place of the browser tools")
    .option("--agent <NAME>", "the agent's name in comparisons")
    .option("--repeat <N>", "how many runs; 3, or 5 of a critical scenario", wholeNumber(1))
    .option("--url <URL>", "in place of the scenario's")
    .option("--release <NAME>", "in place of the scenario's")
    .addOption(new Option("--without <RECORDER...>", "switch recorders off").choices(RECORDERS))
    .option("--param <NAME=VALUE>", `a parameter of the goal or the flow; or set ${variableOf("name")}`, pair)
    .option("--subject <ID>", "the person whom the runs are about")
    .option("--tag <NAME=VALUE>", "a label", pair)
    .option("--junit <FILE>", "write JUnit XML")
    .action(run);

  withOutput(
    program
      .command("compare <series...>")
      .description("put the success rates and latencies of series side by side")
      .addOption(
        new Option("--by <ROWS>", "a row for each of these; releases may differ").choices(["series", "release"]),
      ),
  ).action(async (seriesIds: string[], options: ServerOptions & Output) => {
    const api = await Api.connect(options);
    const comparison = await api.call("runs.compare", { seriesIds, by: options.by });
    for (const standing of comparison.agents) print(options.json ? JSON.stringify(standing) : lineOf(standing));
    if (options.by && !options.json) print(`The rows differ in ${comparison.differences.join(" and ") || "nothing"}.`);
    await report(api, seriesIds, options);
  });
  withServer(
    program.command("upload <file>").description("send a run that was kept because the server did not take it"),
  ).action(async (path: string, options: ServerOptions) => {
    const api = await Api.connect(options);
    const result = await sendKept(api, path);
    print(`${linesOf(result, api.url)}\n${path} is not sanitized, and can now be deleted.`);
    if (result.run.outcome !== "passed") process.exitCode = 1;
  });
}

async function run(path: string, command: string[], options: SeriesOptions & Output, self: Command): Promise<void> {
  if ([options.flow, options.trace, command[0]].filter(Boolean).length !== 1)
    self.error("give one agent: --flow, --trace, or a command after --");
  if (options.cdp && command.length === 0) self.error("--cdp is for a command");
  const { prepareSeries } = await import("../run/series");
  const [series, stopper] = [await prepareSeries(path, command, options), new AbortController()];
  if (options.report || options.open) await checkMayReport(series.api);
  // A second signal ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopper.abort("interrupted"));
  const results: Finished[] = [];
  for await (const result of series.runs(stopper.signal)) {
    results.push(result);
    print(options.json ? JSON.stringify(result) : linesOf(result, series.api.url));
    if (options.junit) await writeWhole(options.junit, toJunit(results, series.api.url));
  }
  const standing = results.at(-1)?.standing;
  if (standing && !options.json) print(`${lineOf(standing)}\nSeries ${series.id}`);
  if (stopper.signal.aborted || results.some(({ run }) => run.outcome !== "passed")) process.exitCode = 1;
  await report(series.api, [series.id], options);
}

async function checkMayReport(api: Api): Promise<void> {
  const { scopes } = await api.call("auth.me", {});
  const lacking = ["runs.report", "assets.get"].filter((scope) => !scopes.includes(scope));
  if (lacking.length > 0)
    throw new Error(`the key cannot make the report, since it lacks ${lacking.join(" and ")}; use a reviewer key`);
}

async function report(api: Api, seriesIds: string[], options: Output): Promise<void> {
  const path = options.report ?? (options.open ? "playhead-report.html" : undefined);
  if (!path) return;
  await writeWhole(path, (await api.call("runs.report", { seriesIds, by: options.by, baseUrl: api.url })).html);
  print(`The report is ${resolve(path)}`, process.stderr);
  if (options.open) await open(resolve(path)).catch(() => print("No program here opens it.", process.stderr));
}

const seconds = (ms: Measure): string => (typeof ms === "number" ? `${(ms / 1000).toFixed(1)} s` : ms);

function linesOf({ run, assertions, problems }: Finished, server: string): string {
  const notes = [
    run.ending !== "finished" && `the agent's end: ${run.ending}. ${run.endingText ?? ""}`,
    run.outcome !== "passed" && run.claim && `the agent claimed ${run.claim}. ${run.claimText ?? ""}`,
    assertions.length === 0 && "the scenario has no assertions",
    ...assertions.map(
      ({ title, status, observed }) => status !== "passed" && `${status ?? "not run"}: ${title} (${observed})`,
    ),
    ...problems.map(lineOfProblem),
  ];
  const head = `${run.outcome.padEnd(10)} ${seconds(run.goalToVerificationMs).padStart(7)}  ${server}/recordings/${run.id}`;
  return [head, ...notes.filter(Boolean)].join("\n  ");
}

function lineOf({ label, passed, runIds, medianMs, verdict }: Standing): string {
  return `${label}: ${passed} of ${runIds.length} passed, median ${seconds(medianMs)}; ${VERDICTS[verdict]}`;
}
