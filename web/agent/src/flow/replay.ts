import { reasonOf } from "@playhead/capture";
import type { Action } from "../browser/actions";
import type { Selector } from "../browser/selector";
import { SelectorError } from "../browser/targets";
import { type Flow, openingOf } from "./format";
import { fill, type Parameters, parametersOf, resolveParameters, withTexts } from "./parameters";

export interface ReplayOptions {
  params?: Parameters;
  fromStep?: number;
  stopAtCheckpoint?: string;
  continueOnFailure?: boolean;
}

export interface StepResult {
  /** -1 for opening the page at which the flow began. */
  stepIndex: number;
  action: string;
  status: "passed" | "failed";
  error?: string;
  candidates?: Selector[];
}

export interface Replayed {
  status: "passed" | "failed";
  steps: StepResult[];
  /** Where `fromStep` goes on, if steps are left. */
  nextStep?: number;
  stoppedAtCheckpoint?: string;
}

export type Replay = (perform: (action: Action) => Promise<unknown>) => Promise<Replayed>;

/** Checks all that can be checked without a browser. */
export function prepareReplay(flow: Flow, options: ReplayOptions): Replay {
  const { params = {}, fromStep = 0, stopAtCheckpoint, continueOnFailure } = options;
  if (fromStep > flow.steps.length) throw new Error(`fromStep: the flow has ${flow.steps.length} steps`);
  const labels = flow.steps.map((step, index) =>
    index >= fromStep && step.action === "checkpoint" ? step.label : undefined,
  );
  const end = stopAtCheckpoint === undefined ? flow.steps.length : labels.indexOf(stopAtCheckpoint) + 1;
  if (end === 0 && stopAtCheckpoint !== undefined) {
    throw new Error(
      `stopAtCheckpoint: from step ${fromStep} on, the checkpoints are ${JSON.stringify(labels.filter(Boolean))}`,
    );
  }
  const steps = [fromStep === 0 ? openingOf(flow) : undefined, ...flow.steps.slice(fromStep, end)];
  const values = resolveParameters(parametersOf(steps), params);
  const withoutValues = (text: string): string =>
    Object.entries(values).reduce(
      (it, [name, value]) => (value.length > 3 ? it.replaceAll(value, `{{${name}}}`) : it),
      text,
    );

  return async (perform) => {
    const results: StepResult[] = [];
    for (const [place, step] of steps.entries()) {
      const stepIndex = fromStep + place - 1;
      if (!step) continue;
      try {
        if (step.action !== "checkpoint") await perform(withTexts(step, (text) => fill(text, values)));
        results.push({ stepIndex, action: step.action, status: "passed" });
      } catch (error) {
        const candidates = error instanceof SelectorError ? error.candidates : undefined;
        results.push({
          stepIndex,
          action: step.action,
          status: "failed",
          error: withoutValues(reasonOf(error)),
          candidates,
        });
        if (!continueOnFailure) return { status: "failed", steps: results, nextStep: Math.max(stepIndex, 0) };
      }
    }
    const status = results.some((result) => result.status === "failed") ? "failed" : "passed";
    return {
      status,
      steps: results,
      nextStep: end < flow.steps.length ? end : undefined,
      stoppedAtCheckpoint: stopAtCheckpoint,
    };
  };
}
