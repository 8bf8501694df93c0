// The events of an agent's run. An imported recording may hold any JSON under this type.

import { formatDuration, ifKnown, joinKnown } from "./format";
import { type Fields, fieldsOf, numberOf, textOf } from "./json";
import type { Summary } from "./summary";

const MILESTONES = ["goal", "step", "policy", "message", "claim", "agentEnd", "assertion"];
const TITLES = new Map([
  ["start", "Run started"],
  ["observing", "Measuring"],
  ["goal", "Goal given"],
  ["tool", "Tool call"],
  ["agentEnd", "Agent ended"],
  ["accessibility", "Accessibility tree"],
  ["profile", "Performance trace"],
]);

/** A step's own fields lie one level down. */
const flat = (data: unknown): Fields => ({ ...fieldsOf(data), ...fieldsOf(fieldsOf(data).step) });

/** Only these get a marker. */
export const isMilestone = (data: unknown): boolean => MILESTONES.includes(textOf(fieldsOf(data).kind) ?? "");

export function hasFailed(data: unknown): boolean {
  const { status, ending = "finished" } = flat(data);
  return isMilestone(data) && (status === "failed" || ending !== "finished");
}

export function runSummary(data: unknown): Summary {
  const it = flat(data);
  const kind = textOf(it.kind) ?? "Run";
  const number = ifKnown(numberOf(it.index), (index) => ` ${index + 1}`) ?? "";
  const goal = fieldsOf(fieldsOf(it.plan).scenario).goal;
  const decision = typeof it.allowed === "boolean" ? (it.allowed ? "allowed" : "refused") : undefined;
  const texts = [
    it.action,
    it.tool,
    it.cause,
    it.claim,
    it.ending,
    it.selector,
    it.url,
    it.pressed,
    it.text,
    it.observed,
    it.error,
    goal,
  ];
  return {
    title: (TITLES.get(kind) ?? kind.replace(/^./, (first) => first.toUpperCase())) + number,
    text: joinKnown([decision, ...texts.map(textOf)]),
    status: kind === "assertion" || it.status === "failed" ? textOf(it.status) : undefined,
    measure: ifKnown(numberOf(it.durationMs), formatDuration),
    tone: hasFailed(data) ? "danger" : it.allowed === false ? "warning" : undefined,
  };
}
