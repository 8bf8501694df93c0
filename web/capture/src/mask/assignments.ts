// Named values in text that has no structure to go by: queries, forms, log lines, prose and broken JSON.
// The less the syntax says that a word is a name, the more the value must look like a secret. This finds a part of what
// the server's `scan/assignments.rs` finds, and must find nothing else.

import { percentDecoded } from "../echo/escapes";
import { parseJson } from "../json";
import { doubted, isNameOf } from "../names/class";
import { classify } from "../names/classify";
import { isCommonWord, isMessage } from "../names/shapes";
import { type Class, isAlwaysMasked } from "../names/vocabulary";
import type { Finder } from "./finder";
import { isInScript } from "./script";
import { bareEnd, type Form, parameterEnd, quotedEnd } from "./values";

const LONGEST_NAME = 80;
/** Bounds the reading ahead for a value that may turn out not to count. */
const LONGEST_GUESS = 512;
const NAME_PART = /[\w.[\]%$\x80-\uffff-]/;
const WORDS_PART = /[\w \x80-\uffff-]/;

const formDecoded = (text: string): string => percentDecoded(text.replaceAll("+", " "));

export function findAssignments(finder: Finder): void {
  const { text } = finder;
  const signs = /=(?!=)>?|:(?!:|\/\/)/g;
  for (let sign; (sign = signs.exec(text));) {
    const { name, form } = nameBefore(text, sign.index) ?? {};
    if (!name || !form) continue;
    const of =
      form === "parameter" ? classify(formDecoded(name), form) : classify(name, form === "prose" ? form : "key");
    if (!of || !isAlwaysMasked(of.rule)) continue;
    const spaces = form === "parameter" ? 0 : text.slice(signs.lastIndex, signs.lastIndex + 8).search(/[^ \t\xa0]|$/);
    const start = signs.lastIndex + spaces;
    // A minified script's values are expressions, and its strings nearly all labels and constants.
    if (!isInScript(text, sign.index)) signs.lastIndex = removeValue(finder, form, of, start);
    else if (form === "parameter" || /["'`]/.test(text.charAt(start)))
      signs.lastIndex = removeValue(finder, form, doubted(of), start);
  }
}

function nameBefore(text: string, sign: number): { name: string; form: Form } | undefined {
  const end = startOfRun(text, sign, / /, 2);
  const last = text.charAt(end - 1);
  if (last === '"' || last === "'") {
    const start = startOfRun(text, end - 1, last === '"' ? /[^"]/ : /[^']/, LONGEST_NAME);
    return text[start - 1] === last ? { name: text.slice(start, end - 1), form: "quoted" } : undefined;
  }
  const start = startOfRun(text, end, NAME_PART, LONGEST_NAME);
  const [name, before, after] = [text.slice(start, end), text.charAt(start - 1), text.charAt(sign + 1)];
  const isTight = end === sign && after !== " ";
  if (name === "") return undefined;
  if (text[sign] === "=" && isTight)
    return { name, form: /^[?&#]?$/.test(before) && !/["']/.test(after) ? "parameter" : "tight" };
  // A custom property or a pseudo-class in CSS, a variable's type in GraphQL, or the line of a stack frame.
  if (text[sign] === ":" && (/^(--|[.$])/.test(name) || (isTight && before === "/"))) return undefined;
  // Up to three words, as in `one time code`.
  const words = text.slice(startOfRun(text, end, WORDS_PART, LONGEST_NAME / 2), end).split(" ");
  return { name: words.slice(-3).join(" "), form: "prose" };
}

function startOfRun(text: string, end: number, part: RegExp, longest: number): number {
  let start = end;
  while (start > 0 && end - start < longest && part.test(text.charAt(start - 1))) start--;
  return start;
}

/** Gives the place up to which the text is dealt with. */
function removeValue(finder: Finder, form: Form, of: Class, start: number): number {
  const isCertain = of.when === "always" || of.when === "cookie-list";
  const rest = finder.text.slice(start, isCertain ? undefined : start + LONGEST_GUESS);
  const remove = (from: number, to: number, value?: string): number => {
    // Of a value that was read in part, the server could not tell the rest.
    const isRemoved = (isCertain || to < LONGEST_GUESS) && finder.removeNamed(start + from, start + to, of, value);
    return isRemoved || isCertain ? start + to : start;
  };

  if (form === "parameter") {
    const end = parameterEnd(rest, of.rule);
    return remove(0, end, formDecoded(rest.slice(0, end)));
  }
  const closed = quotedEnd(rest);
  if (closed !== undefined) {
    const spelled = rest.slice(1, closed);
    const value = String(parseJson(`"${spelled}"`) ?? spelled);
    const isLabel = form !== "quoted" && (isMessage(value) || isCommonWord(value) || isNameOf(of.rule, value));
    return isLabel ? start + closed : remove(1, closed, value);
  }
  const end = bareEnd(rest, of, form);
  return end === undefined ? start : remove(0, end);
}
