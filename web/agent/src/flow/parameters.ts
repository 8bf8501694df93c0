// In a step's text, `{{name}}` is a parameter and `{{{{}}` is two braces.

import { type Flow, openingOf, type Step } from "./format";

export const PARAMETER_NAME = /^[A-Za-z]\w*$/;
export const TEXT_FIELDS = ["url", "text", "textGone", "value", "key"];
const PLACEHOLDER = /\{\{(\{\{|[A-Za-z]\w*)\}\}/;

export type Part = { text: string } | { parameter: string };
export type Parameters = Record<string, string>;

export const asTemplate = (literal: string): string => literal.replaceAll("{{", "{{{{}}");

export function partsOf(template: string): Part[] {
  const parts: Part[] = [];
  for (const [index, text] of template.split(PLACEHOLDER).entries()) {
    const last = parts.at(-1);
    if (index % 2 === 1 && text !== "{{") parts.push({ parameter: text });
    else if (last && "text" in last) last.text += text;
    else if (text) parts.push({ text });
  }
  return parts;
}

export function namesIn(template: string): string[] {
  return partsOf(template).flatMap((part) => ("parameter" in part ? part.parameter : []));
}

export function fill(template: string, values: Parameters): string {
  return partsOf(template)
    .map((part) => ("text" in part ? part.text : values[part.parameter]))
    .join("");
}

/** A copy with each of the step's texts changed. */
export function withTexts<Some extends Step>(step: Some, change: (text: string) => string): Some {
  const changed = Object.entries(step).map(([field, value]) => {
    if (!TEXT_FIELDS.includes(field) || value === undefined) return [field, value];
    return [field, Array.isArray(value) ? value.map(change) : change(value)];
  });
  return Object.fromEntries(changed);
}

export function parametersOf(steps: (Step | undefined)[]): string[] {
  const names = new Set<string>();
  const note = (text: string): string => (namesIn(text).forEach((name) => names.add(name)), text);
  for (const step of steps) if (step) withTexts(step, note);
  return [...names];
}

export const allParametersOf = (flow: Flow): string[] => parametersOf([openingOf(flow), ...flow.steps]);

export const variableOf = (name: string): string => `PLAYHEAD_PARAM_${name.toUpperCase()}`;

/** A value that is not given comes from the environment, where a secret is safer than in an argument. */
export function resolveParameters(names: string[], given: Parameters): Parameters {
  const valueOf = (name: string): string | undefined =>
    Object.hasOwn(given, name) ? given[name] : process.env[variableOf(name)];
  const missing = names.filter((name) => valueOf(name) === undefined);
  if (missing.length > 0) {
    throw new Error(
      `missing parameters: ${missing.join(", ")}; give them, or set ${missing.map(variableOf).join(", ")}`,
    );
  }
  return Object.fromEntries(names.map((name) => [name, valueOf(name) ?? ""]));
}

/** Such as `cardNumber` for "Card number", with a digit if that is taken. */
export function nameFor(caption: string, taken: Iterable<string>): string {
  const words = caption.match(/[A-Za-z0-9]+/g)?.slice(0, 4) ?? [];
  const joined = words
    .map((word, index) => word.replace(/^./, (first) => (index ? first.toUpperCase() : first.toLowerCase())))
    .join("");
  const [base, used] = [PARAMETER_NAME.test(joined) ? joined : "value", new Set([...taken].map(variableOf))];
  let name = base;
  for (let number = 2; used.has(variableOf(name)); number++) name = base + number;
  return name;
}
