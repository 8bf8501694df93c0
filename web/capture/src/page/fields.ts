import { ruleOfField } from "../names/fields";
import { type FieldRule, isAlwaysMasked } from "../names/vocabulary";
import { labelsOf } from "./labels";

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export const EDITABLE = '[contenteditable]:not([contenteditable="false"])';

/** A field that ever was sensitive stays so: a password is shown by changing its type. */
const rules = new WeakMap<Element, FieldRule>();

export function isField(element: Element): element is Field {
  return ["INPUT", "TEXTAREA", "SELECT"].includes(element.tagName);
}

/** What the server would take the field to hold. */
export function ruleOf(field: Element): FieldRule | undefined {
  const before = rules.get(field);
  if (isAlwaysMasked(before)) return before;
  const rule =
    ruleOfField(
      (name) => field.getAttribute(name) ?? "",
      () => labelsOf(field),
    ) ?? before;
  if (rule) rules.set(field, rule);
  return rule;
}

/** Whether its value is masked whatever the privacy options are. */
export function isSecret(field: Element): boolean {
  return field.matches('input[type="hidden" i]') || isAlwaysMasked(ruleOf(field));
}
