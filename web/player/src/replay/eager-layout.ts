// With `content-visibility: auto`, an element has a guessed size until it has been in sight. A seek shows no moment
// but its last, so the same scroll offset would then show other content. A replay therefore lays all of it out.

import { type Fields, fieldsOf, isObject, itemsOf } from "../model/json";

const PROPERTY = "content-visibility";
const LAZY = /(?<![\w-])content-visibility\s*:\s*auto(?=\s*(?:[;}!]|$))/gi;
/** `auto` also implies this containment. */
const EAGER = "contain: content; content-visibility: visible";

/** A sheet, a rule or a `style` attribute. */
export function eagerCss(css: unknown): unknown {
  return typeof css === "string" ? css.replace(LAZY, EAGER) : css;
}

function eagerValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((part) => (part === "auto" ? "visible" : part));
  return value === "auto" ? "visible" : value;
}

/** A mutation may give `style` as the properties that changed, each with or without a priority. */
export function eagerStyle(style: unknown): unknown {
  return isObject(style) && PROPERTY in style ? { ...style, [PROPERTY]: eagerValue(style[PROPERTY]) } : eagerCss(style);
}

export function eagerRules(rules: unknown): Fields[] {
  return itemsOf(rules)
    .map(fieldsOf)
    .map((it) => ({ ...it, rule: eagerCss(it.rule) }));
}

/** The property that a script set on a rule. */
export function eagerDeclaration(set: unknown): unknown {
  return isObject(set) && set.property === PROPERTY ? { ...set, value: eagerValue(set.value) } : set;
}
