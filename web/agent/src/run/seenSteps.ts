// An agent on CDP tells the harness nothing, so its steps are read from what the page saw.

import type { Recording, RunStep } from "@playhead/recording";
import { shown } from "../browser/selector";
import { type Activity, selectorOf } from "../flow/fromRecording";

export function stepsSeenIn({ events }: Recording): [atMs: number, step: RunStep][] {
  const steps: [number, RunStep][] = [];
  for (const { type, atMs, data } of events) {
    const activity = data as Activity;
    if (type !== "activity" || (activity.action !== "click" && activity.action !== "input")) continue;
    const [found, last] = [selectorOf(activity), steps.at(-1)?.[1]];
    const [action, selector] = [activity.action === "click" ? "click" : "fill", found && shown(found)];
    const isSameStep =
      action === "fill" && (activity.checked !== undefined || (last?.action === action && last.selector === selector));
    if (!isSameStep) steps.push([atMs, { action, selector, durationMs: 0, status: "passed" }]);
  }
  return steps;
}
