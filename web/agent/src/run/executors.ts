// The agents that work in the harness's browser: a flow, and any command.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { originOf, reasonOf } from "@playhead/capture";
import type { Ending, TimeUse } from "@playhead/recording";
import type { BrowserContext, Dialog } from "playwright-core";
import type { Action } from "../browser/actions";
import type { Flow } from "../flow/format";
import type { Parameters } from "../flow/parameters";
import { prepareReplay } from "../flow/replay";
import { ENDPOINT_VARIABLE, serveTools } from "../mcp/endpoint";
import { browserTools, inTurns, type Tool, tool } from "../mcp/tools";
import { type Journal, toTenths } from "./journal";
import { Report, Reports } from "./reports";
import type { Stage } from "./stage";

/** What the driver times by itself. A command reports approvals and interventions, or they are unsupported. */
const DRIVEN: TimeUse[] = ["navigation", "network", "settling", "toolWait", "retry"];
/** For the lines that a command wrote just before its end. */
const DRAIN_MS = 500;

export interface Task {
  goal: string;
  stage: Stage;
  journal: Journal;
  /** The agent must stop at once. */
  signal: AbortSignal;
}

export interface Executor {
  kind: "flow" | "command";
  wantsCdp: boolean;
  observes: TimeUse[];
  run(task: Task): Promise<{ ending: Ending; text?: string }>;
}

/** The flow may have been recorded against another copy of the site. */
export function flowExecutor(flow: Flow, params: Parameters, siteUrl: string): Executor {
  const first = flow.steps[0];
  const recordedAt = originOf(flow.startUrl ?? (first?.action === "navigate" ? first.url : ""));
  const moved = (action: Action): Action =>
    action.action === "navigate" && recordedAt && originOf(action.url) === recordedAt
      ? { ...action, url: originOf(siteUrl) + action.url.slice(recordedAt.length) }
      : action;
  const replay = prepareReplay({ ...flow, startUrl: undefined }, { params });
  return {
    kind: "flow",
    wantsCdp: false,
    observes: [...DRIVEN, "approval", "intervention"],
    async run({ stage, journal, signal }) {
      const replayed = replay(async (action) => {
        signal.throwIfAborted();
        await stage.driver.perform(stage.page, moved(action));
      });
      const result = await Promise.race([replayed, aborted(signal)]);
      if (!result) return { ending: signal.reason };
      const failure = result.steps.find(({ status }) => status === "failed");
      const text = failure ? `Step ${failure.stepIndex} failed: ${failure.error}` : "Every step ran.";
      for (const it of failure?.candidates ?? [])
        console.error(`Step ${failure?.stepIndex} may mean ${JSON.stringify(it)}`);
      journal.add({ kind: "claim", claim: failure ? "failure" : "success", text });
      return { ending: "finished" };
    },
  };
}

export function commandExecutor([program = "", ...args]: string[], wantsCdp: boolean): Executor {
  return {
    kind: "command",
    wantsCdp,
    observes: wantsCdp ? [] : DRIVEN,
    async run(task) {
      const reports = new Reports(task.journal);
      const endpoint = await serveTools(toolsFor(task, reports, wantsCdp));
      const takeBackDialogs = wantsCdp ? leaveDialogs(task.stage.browser.context) : undefined;
      // Without the server's key, the agent cannot write its own verdict.
      const inherited = Object.entries(process.env).filter(
        ([name]) => name !== "PLAYHEAD_KEY" && name !== "PLAYHEAD_ADMIN_KEY",
      );
      const own = {
        PLAYHEAD_AGENT_GOAL: task.goal,
        [ENDPOINT_VARIABLE]: endpoint.url,
        PLAYHEAD_AGENT_CDP_URL: task.stage.browser.cdpUrl,
      };
      // In a group of its own, so that nothing it started can act once it has ended.
      const child = spawn(program, args, {
        env: { ...Object.fromEntries(inherited), ...own },
        stdio: ["pipe", "pipe", "inherit"],
        detached: true,
      });
      child.stdin.on("error", () => {}).end(task.goal);
      const lines = createInterface(child.stdout).on("line", (line) => takeLine(line, reports));
      const drained = new Promise((resolve) => lines.once("close", resolve));
      try {
        return (await Promise.race([endOf(child), aborted(task.signal)])) ?? { ending: task.signal.reason };
      } finally {
        endGroup(child);
        endpoint.close();
        takeBackDialogs?.();
        await Promise.race([drained, aborted(AbortSignal.timeout(DRAIN_MS))]);
        lines.close();
        reports.end();
      }
    },
  };
}

/** Unless someone listens, Playwright dismisses a dialog before an agent on CDP can answer it. */
function leaveDialogs(context: BrowserContext): () => void {
  const opened: Dialog[] = [];
  const note = (dialog: Dialog): void => void opened.push(dialog);
  context.on("dialog", note);
  return () => {
    context.off("dialog", note);
    // It fails for those that the agent has answered.
    for (const dialog of opened) dialog.dismiss().catch(() => {});
  };
}

function toolsFor({ stage, journal, signal }: Task, reports: Reports, hasCdp: boolean): Tool[] {
  const logged = (it: Tool): Tool => ({
    ...it,
    async call(input) {
      signal.throwIfAborted();
      const fromMs = journal.at();
      const log = (error?: string): void =>
        journal.add(
          {
            kind: "tool",
            tool: it.name,
            durationMs: toTenths(journal.at() - fromMs),
            status: error ? "failed" : "passed",
            error,
          },
          fromMs,
        );
      const result = it.call(input);
      result.then(
        () => log(),
        (error) => log(reasonOf(error)),
      );
      return result;
    },
  });
  const description =
    "Tells the harness of a message to the user, your claim at the end, a policy decision, or a wait for a person.";
  const report = tool("run_report", description, Report, async (input) => (reports.take(input), { noted: true }));
  return [...inTurns(hasCdp ? [] : browserTools(async () => stage.driver).map(logged)), report];
}

/** A line that is no report is shown, and not stored. */
function takeLine(line: string, reports: Reports): void {
  try {
    reports.take(Report.parse(JSON.parse(line)));
  } catch {
    console.error(line);
  }
}

function endOf(child: ChildProcess): Promise<{ ending: Ending; text?: string }> {
  return new Promise((resolve) => {
    child.once("error", (error) => resolve({ ending: "crashed", text: `It did not start: ${reasonOf(error)}.` }));
    child.once("exit", (code, signal) =>
      resolve(
        code === 0
          ? { ending: "finished" }
          : { ending: "crashed", text: signal ? `It was ended by ${signal}.` : `Its exit code was ${code}.` },
      ),
    );
  });
}

function endGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group is empty, or the system has no groups.
    child.kill("SIGKILL");
  }
}

function aborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) =>
    signal.aborted ? resolve(undefined) : signal.addEventListener("abort", () => resolve(undefined)),
  );
}
