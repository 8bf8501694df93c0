// Each action of the recorder as a command.

import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Command } from "commander";
import { Api, type ServerOptions } from "../api";
import { flowOf } from "../flow/fromRecording";
import { type Parameters, variableOf } from "../flow/parameters";
import { RecorderInput, summaryOf } from "../flow/recorder";
import { FlowStore } from "../flow/store";
import { parseJson } from "../input";
import type { WorkbenchOptions } from "../mcp/workbench";
import { pair, print, wholeNumber, withBrowser, withFlows, withServer } from "./options";
import { callTool, keepBrowser, runningBrowser, startBrowser } from "./session";

type Options = WorkbenchOptions & { json?: boolean; param?: Parameters };

const index = wholeNumber(0);

export function addFlow(program: Command): void {
  const flow = program.command("flow").description("record, edit, replay and export flows");
  const action = (usage: string, about: string): Command => {
    const command = withBrowser(flow.command(usage).description(about)).option("--json", "print one line of JSON");
    if (command.name().includes("-")) command.alias(command.name().replaceAll("-", "_"));
    return command.action(() => callRecorder(command));
  };
  action("start [name]", "start a browser, and record what `call` does in it").option(
    "--tab-id <ID>",
    "the tab to record",
    index,
  );
  action("stop [flowId]", "end the recording and its browser");
  action("status", "say what is being recorded");
  action("list", "list the flows");
  action("get <flowId>", "print a flow");
  action("add-assertion <flowId> <assertion>", 'add a check, such as \'{"text":"Order confirmed"}\'').option(
    "--step-index <N>",
    "after this step",
    index,
  );
  action("add-checkpoint <flowId> <label>", "add a place at which a replay can stop").option(
    "--step-index <N>",
    "after this step",
    index,
  );
  action("parameterize <flowId>", "put a parameter in place of a step's text")
    .argument("<stepIndex>", "from 0", index)
    .arguments("<field> <paramName>");
  action("delete-step <flowId>", "remove a step").argument("<stepIndex>", "from 0", index);
  action("replay <flowId>", "run a flow")
    .option("--param <NAME=VALUE>", `a parameter; or set ${variableOf("name")}`, pair)
    .option("--tab-id <ID>", "the tab, while a browser runs", index)
    .option("--from-step <N>", "begin with this step", index)
    .option("--stop-at-checkpoint <LABEL>", "stop there")
    .option("--continue-on-failure", "go on after a step fails");
  action("export <flowId>", "print a Playwright test")
    .option("--path <FILE>", "write it there")
    .option("--format <FORMAT>", "only playwright");

  const fromRecording = flow
    .command("from-recording <recordingId> <name>")
    .description("make a flow of a stored recording's activity");
  withServer(withFlows(fromRecording)).action(
    async (recordingId: string, name: string, options: ServerOptions & Options) => {
      const api = await Api.connect(options);
      const { recording } = await api.call("recordings.get", { recordingId });
      const [{ flow, warnings }, store] = [flowOf(recording, name), new FlowStore(options.flows)];
      const path = store.pathOfName(name);
      const replaced = await store.setAside(path);
      await store.save(path, flow);
      print(JSON.stringify({ ...summaryOf(path, flow), replaced, warnings }, null, 2));
    },
  );

  withFlows(
    program.command("call <tool> [json]").description("call a browser tool, after `flow start` or within a run"),
  ).action(async (name: string, json: string | undefined, options: Options) => {
    const [input, browser] = [parseJson(json ?? "{}", "the tool's input"), await runningBrowser(options)];
    if (!browser) throw new Error("no browser is running; begin with `playhead-agent flow start NAME`");
    show(await callTool(browser, options, name, Object(input)), true);
  });
  program.command("keep-browser <json>", { hidden: true }).action((json: string) => keepBrowser(JSON.parse(json)));
}

async function callRecorder(command: Command): Promise<void> {
  const [options, action] = [command.opts<Options>(), command.name().replaceAll("-", "_")];
  const given = [
    ...command.registeredArguments.map((it, place) => [it.name(), command.processedArgs[place]]),
    ...Object.entries(options),
  ];
  const input = Object.fromEntries(given.filter(([name]) => name in RecorderInput.shape));
  if (input.assertion) input.assertion = parseJson(input.assertion, "assertion");
  const browser = (await runningBrowser(options)) ?? (action === "start" ? await startBrowser(options) : undefined);
  const result = await callTool(browser, options, "devtools_recorder", { ...input, action, params: options.param });
  const { code, path, replaced } = result.structuredContent ?? {};
  const kept = replaced ? `. The file that was there is now ${replaced}` : "";
  if (typeof code === "string" && !options.json) print(path ? `Wrote ${path}${kept}` : code.trimEnd());
  else show(result, options.json);
}

function show({ content: [first], structuredContent, isError }: CallToolResult, isCompact: boolean | undefined): void {
  const text = first?.type === "text" ? first.text : "";
  if (isError && !structuredContent) throw new Error(text);
  print(structuredContent && !isCompact ? JSON.stringify(structuredContent, null, 2) : text);
  if (isError) process.exitCode = 1;
}
