// What a person did in a stored recording, as a flow.

import type { Recording } from "@playhead/recording";
import type { Selector } from "../browser/selector";
import { type Flow, FLOW_VERSION, type Step } from "./format";
import { asTemplate, nameFor } from "./parameters";

/** A page that opens this soon after an action is taken for its result. */
const FOLLOWS_MS = 5000;
const MARKER = /\[(?:[a-z0-9-]+(?:#|%23)\d+|redacted)\]|%5Bredacted%5D/;
const ROLES: Record<string, string> = { A: "link", BUTTON: "button", SELECT: "combobox" };
const FIELDS = ["INPUT", "TEXTAREA", "SELECT"];

export type Activity = Partial<
  Record<"action" | "tag" | "role" | "testId" | "id" | "name" | "label" | "url" | "value", string>
> & {
  button?: number;
  checked?: boolean;
  valueMasked?: boolean;
  valueTruncated?: boolean;
};

export interface Converted {
  flow: Flow;
  /** What could not become a step. */
  warnings: string[];
}

export function flowOf({ events, url }: Recording, name: string): Converted {
  const [steps, warnings, names]: [Step[], string[], Map<string, string>] = [[], [], new Map()];
  const parameter = (key: string, caption: string): string => {
    names.set(key, names.get(key) ?? nameFor(caption, names.values()));
    return `{{${names.get(key)}}}`;
  };
  const address = (text: string): string => (MARKER.test(text) ? parameter(text, "url") : asTemplate(text));
  let [page, actedAtMs] = [url, 0];

  for (const { type, atMs, data } of events) {
    if (type !== "activity" || typeof data !== "object" || !data) continue;
    const it = data as Activity;
    if (it.action === "navigation" && typeof it.url === "string" && it.url !== page) {
      if (atMs - actedAtMs > FOLLOWS_MS) steps.push({ action: "navigate", url: address(it.url) });
      page = it.url;
    }
    if ((it.action !== "click" || it.button) && it.action !== "input") continue;
    const [selector, last] = [selectorOf(it), steps.at(-1)];
    const isRepeat = last && "selector" in last && JSON.stringify(last.selector) === JSON.stringify(selector);
    actedAtMs = atMs;
    if (!selector) {
      warnings.push(
        `The ${it.action} at ${Math.round(atMs)} ms is left out: its element has no test id, name or label.`,
      );
    } else if (it.action === "click" || it.checked !== undefined) {
      // A box is ticked by its input event, whether it or its label was clicked.
      const isPart = it.action === "click" && (it.tag === "LABEL" || it.tag === "SELECT" || it.tag === "TEXTAREA");
      if (!isPart && !(it.action === "input" && isRepeat && last.action === "click"))
        steps.push({ action: "click", selector });
    } else {
      const isLost = typeof it.value !== "string" || it.valueMasked || it.valueTruncated || MARKER.test(it.value);
      const text = isLost
        ? parameter(JSON.stringify(selector), it.name ?? it.label ?? it.id ?? "")
        : asTemplate(it.value ?? "");
      // Each keystroke is an event, and the click before them only gave the field the focus.
      if (isRepeat) steps.pop();
      steps.push(
        it.tag === "SELECT" ? { action: "select", selector, value: text } : { action: "fill", selector, text },
      );
    }
  }
  if (steps.length === 0) throw new Error("the recording has no click or input that could become a step");
  return { flow: { version: FLOW_VERSION, name, startUrl: address(url), steps }, warnings };
}

export function selectorOf(activity: Activity): Selector | undefined {
  const usable = (text: unknown): string | undefined =>
    typeof text === "string" && text && !MARKER.test(text) && !text.includes("***") ? text : undefined;
  const [tag, role, testId, id, name, label] = (["tag", "role", "testId", "id", "name", "label"] as const).map(
    (field) => usable(activity[field]),
  );
  const ownRole = role ?? ROLES[tag ?? ""];
  if (testId) return { testId };
  if (ownRole && label) return { role: ownRole, name: label };
  // A field's caption may be its placeholder, which is no label, so its id is surer.
  if (id || name) return { css: `[${id ? "id" : "name"}=${JSON.stringify(id ?? name)}]` };
  if (label && FIELDS.includes(tag ?? "")) return { label };
  return label && /^[\w-]+$/.test(tag ?? "")
    ? { css: `${tag?.toLowerCase()}:text-is(${JSON.stringify(label)})` }
    : undefined;
}
