// The eleven actions of `devtools_recorder`.

import { resolve } from "node:path";
import { z } from "zod";
import type { Done, Driver } from "../browser/driver";
import { checked, messageOf } from "../input";
import { toPlaywright } from "./export";
import { type Flow, Step } from "./format";
import { allParametersOf, PARAMETER_NAME, TEXT_FIELDS } from "./parameters";
import { prepareReplay } from "./replay";
import { type FlowStore, idOf } from "./store";
import { Take } from "./take";

export const RECORDER_ACTIONS = [
  "start",
  "stop",
  "status",
  "list",
  "get",
  "add_assertion",
  "add_checkpoint",
  "parameterize",
  "replay",
  "delete_step",
  "export",
] as const;

export const RecorderInput = z.strictObject({
  action: z.enum(RECORDER_ACTIONS),
  format: z.enum(["playwright"]).optional().describe("export: a Playwright test in TypeScript"),
  path: z.string().optional().describe("export: a file to write it to"),
  tabId: z.int().optional().describe("start, replay: from browser_tabs; by default the tab that was opened last"),
  name: z.string().max(200).optional().describe("start: the flow's name"),
  flowId: z.string().optional().describe("A flow's id, or the path of its file; by default the one being recorded"),
  assertion: z.looseObject({}).optional().describe("add_assertion: what browser_wait takes, such as {text}"),
  label: z.string().optional().describe("add_checkpoint: its label"),
  stepIndex: z.int().min(0).optional().describe("From 0: the step to parameterize or delete, or to add after"),
  field: z.string().optional().describe("parameterize: the step's field, such as text or url"),
  paramName: z.string().optional().describe("parameterize: the parameter's name"),
  params: z.looseObject({}).optional().describe("replay: the parameters' values, by name"),
  stopAtCheckpoint: z.string().optional().describe("replay: the label to stop at"),
  fromStep: z.int().min(0).optional().describe("replay: the step to begin with"),
  continueOnFailure: z.boolean().optional().describe("replay: go on after a step fails"),
});
type Input = z.output<typeof RecorderInput>;

const Values = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

function needed<Name extends keyof Input>(input: Input, name: Name): NonNullable<Input[Name]> {
  const value = input[name];
  if (value === undefined || value === null) throw new Error(`${input.action} needs ${name}`);
  return value;
}

export class Recorder {
  private take: Take | undefined;

  /** The browser starts only once an action needs it. */
  constructor(
    private readonly store: FlowStore,
    private readonly driver: () => Promise<Driver>,
  ) {}

  get isRecording(): boolean {
    return this.take !== undefined;
  }

  /** The file is written at each step, so that a crash loses none. */
  async note(done: Done): Promise<void> {
    const { take } = this;
    if (take?.page !== done.page) return;
    take.add(done);
    await this.store.save(take.path, take.flow);
  }

  async call(input: Input): Promise<object> {
    const { action } = input;
    if (action === "start") return this.start(input);
    if (action === "list")
      return { flows: await Promise.all((await this.store.paths()).map((path) => this.listed(path))) };
    if (action === "status")
      return { recording: Boolean(this.take), ...(this.take && summaryOf(this.take.path, this.take.flow)) };
    if (!this.take && (action === "stop" || !input.flowId))
      throw new Error(action === "stop" ? "no flow is being recorded" : `${action} needs flowId`);

    const path = input.flowId ? this.store.pathOf(input.flowId) : (this.take?.path ?? "");
    const take = this.take?.path === path ? this.take : undefined;
    if (action === "stop" && !take)
      throw new Error(`the flow that is being recorded is ${idOf(this.take?.path ?? "")}`);
    const flow = take?.flow ?? (await this.store.load(path));
    if (action === "get") return { ...summaryOf(path, flow), flow };
    if (action === "export") return exported(flow, input, this.store);
    if (action === "replay") return this.replay(flow, input);
    if (action === "stop") this.take = undefined;
    else edit(flow.steps, input);
    take?.hideSecrets();
    await this.store.save(path, flow);
    return { ...summaryOf(path, flow), flow };
  }

  private async start(input: Input): Promise<object> {
    if (this.take) throw new Error(`the flow ${idOf(this.take.path)} is being recorded; stop it first`);
    const name = input.name ?? `flow ${new Date().toISOString().slice(0, 19)}`;
    const [path, { tabs }] = [this.store.pathOfName(name), await this.driver()];
    const take = new Take(name, path, tabs.get(input.tabId));
    const replaced = await this.store.setAside(path);
    await this.store.save(path, take.flow);
    this.take = take;
    return { recording: true, ...summaryOf(path, take.flow), tabId: tabs.idOf(take.page), replaced };
  }

  private async replay(flow: Flow, input: Input): Promise<object> {
    const replay = prepareReplay(flow, { ...input, params: checked(Values, input.params ?? {}, "params") });
    const driver = await this.driver();
    const page = driver.tabs.get(input.tabId);
    return replay((action) => driver.perform(page, action));
  }

  private listed(path: string): Promise<object> {
    return this.store.load(path).then(
      (flow) => summaryOf(path, flow),
      (error) => ({ flowId: idOf(path), path, error: messageOf(error) }),
    );
  }
}

export function summaryOf(path: string, flow: Flow): object {
  return { flowId: idOf(path), name: flow.name, path, stepCount: flow.steps.length, parameters: allParametersOf(flow) };
}

async function exported(flow: Flow, input: Input, store: FlowStore): Promise<object> {
  const [code, path] = [toPlaywright(flow), input.path && resolve(input.path)];
  // An agent that a page has talked round must not be able to overwrite just any file.
  if (path && !/\.(spec|test)\.[cm]?ts$/.test(path))
    throw new Error("path: must end in .spec.ts or .test.ts, as Playwright expects");
  return { format: "playwright", path, replaced: path && (await store.saveTest(path, code)), code };
}

function edit(steps: Step[], input: Input): void {
  const { action, stepIndex = steps.length - 1 } = input;
  if (stepIndex >= steps.length) throw new Error(`stepIndex: the flow has ${steps.length} steps, counted from 0`);
  if (action === "delete_step") return void steps.splice(needed(input, "stepIndex"), 1);
  if (action === "add_assertion") {
    return void steps.splice(
      stepIndex + 1,
      0,
      checked(Step, { ...needed(input, "assertion"), action: "wait", isAssertion: true }, "assertion"),
    );
  }
  if (action === "add_checkpoint") {
    const label = needed(input, "label");
    if (steps.some((step) => step.action === "checkpoint" && step.label === label))
      throw new Error("label: another checkpoint has it");
    return void steps.splice(stepIndex + 1, 0, checked(Step, { action: "checkpoint", label }, "add_checkpoint"));
  }
  const [step = {}, field, name] = [
    steps[needed(input, "stepIndex")],
    needed(input, "field"),
    needed(input, "paramName"),
  ];
  const fields = Object.keys(step).filter((it) => TEXT_FIELDS.includes(it) && Reflect.get(step, it) !== undefined);
  if (!fields.includes(field))
    throw new Error(`field: step ${stepIndex} has ${fields.join(" and ") || "no text"} to parameterize`);
  if (!PARAMETER_NAME.test(name))
    throw new Error("paramName: must be letters, digits and underscores, and begin with a letter");
  Reflect.set(step, field, `{{${name}}}`);
}
