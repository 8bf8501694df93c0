// With `content-visibility: auto`, an element has a guessed size until it has been in sight. A seek shows no moment
// but its last, so the same scroll offset would then show other content. A replay therefore lays all of it out.

import type { Fields } from "../model/json";

const PROPERTY = "content-visibility";
const LAZY = /(?<![\w-])content-visibility\s*:\s*auto(?=\s*(?:[;}!]|$))/gi;
/** `auto` also implies this containment. */
const EAGER = "contain: content; content-visibility: visible";

/** A sheet, a rule or a `style` attribute. */
export function eagerCss(css: string): string {
  return css.replace(LAZY, EAGER);
}

function eagerValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map((part) => (part === "auto" ? "visible" : part));
  return value === "auto" ? "visible" : value;
}

export function eagerProperties(style: Fields): Fields {
  return PROPERTY in style ? { ...style, [PROPERTY]: eagerValue(style[PROPERTY]) } : style;
}

/** The property that a script set on a rule. */
export function eagerDeclaration(set: Fields): Fields {
  return set.property === PROPERTY ? { ...set, value: eagerValue(set.value) } : set;
}
