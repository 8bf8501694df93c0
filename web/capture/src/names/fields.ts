// What a form field holds, by its attributes and labels. The server's `page/fields.rs` is the model.

import { byAnyWord, byEnding, byUnspaced } from "./classify";
import {
  BARE_NAMES,
  type Class,
  type FieldRule,
  IDENTIFIERS,
  isAlwaysMasked,
  MEANINGS,
  PEOPLE,
  type Rule,
} from "./vocabulary";
import { phraseBefore, wordsOf, wordsOfLabel } from "./words";

const NAMING_ATTRIBUTES = ["name", "id", "data-testid", "formcontrolname", "ng-model"];
const LABELLING_ATTRIBUTES = ["aria-label", "placeholder", "title", "label"];
const NOT_TYPED_IN = ["checkbox", "radio", "submit", "button", "reset", "image"];
const RULES_OF_TYPES = new Map<string, Rule>([
  ["email", "email"],
  ["tel", "phone"],
  ["hidden", "hidden-field"],
]);
const RULES_OF_AUTOCOMPLETE: [RegExp, Rule][] = [
  [/^(current|new)-password$/, "password"],
  [/^one-time-code$/, "one-time-code"],
  [/^cc-number$/, "card"],
  [/^cc-(csc|exp)/, "card-detail"],
  [/^email$/, "email"],
  [/^(street-address|postal-code)$|^address-/, "address"],
  [/^name$|(?<!country)-name$/, "name"],
  [/^tel/, "phone"],
  [/^bday/, "birth-date"],
];

/** Gives an empty text for an attribute that is absent. */
export type Attributes = (name: string) => string;

export function isTypedIn(attribute: Attributes): boolean {
  return !NOT_TYPED_IN.includes(attribute("type").toLowerCase());
}

/** The strongest evidence decides. `readLabels` is called only if the attributes leave a doubt. */
export function ruleOfField(attribute: Attributes, readLabels: () => string[] = () => []): FieldRule | undefined {
  const type = attribute("type").toLowerCase();
  // rrweb sets that attribute when a page reveals a password.
  if (type === "password" || attribute("data-rr-is-password")) return "password";
  if (!isTypedIn(attribute)) return undefined;
  const names = NAMING_ATTRIBUTES.map(attribute).filter(Boolean);
  const stated =
    first(attribute("autocomplete").toLowerCase().split(/\s+/), ruleOfAutocomplete) ?? first(names, ruleOfName);
  if (stated) return stated;

  const labels = [...LABELLING_ATTRIBUTES.map(attribute), ...(type === "hidden" ? [] : readLabels())].filter(Boolean);
  const shown = first(labels, ruleOfLabel) ?? RULES_OF_TYPES.get(type);
  if (shown) return shown;
  if (attribute("style").includes("text-security")) return "password";
  if (attribute("maxlength") === "1") return "one-time-code";
  if (labels.some((label) => /^[^\s@]+@[^\s@.]+\.\S+$/.test(label))) return "email";
  return [...names, ...labels].some(isBareName) && !labels.some(namesAThing) ? "bare-name" : undefined;
}

/** As `commit_id` does. What a hidden field of that name holds does not echo. */
export function namesAnId(name: string): boolean {
  return IDENTIFIERS.has(wordsOf(name).at(-1) ?? "");
}

/** Whether what is filed under this name, or typed beside this label, is always masked. */
export function isSecretKey(name: string): boolean {
  return isAlwaysMasked(ruleOfName(name) ?? ruleOfLabel(name));
}

function first(texts: string[], ruleOf: (text: string) => Rule | undefined): Rule | undefined {
  return texts.map(ruleOf).find(Boolean);
}

function ruleOfAutocomplete(token: string): Rule | undefined {
  return RULES_OF_AUTOCOMPLETE.find(([pattern]) => pattern.test(token))?.[1];
}

function ruleOfName(name: string): Rule | undefined {
  const words = wordsOf(name);
  const [owner = "", last] = words;
  if (words.length === 2 && last === "name" && PEOPLE.has(owner.replace(/s$/, ""))) return "name";
  return ruleWithoutValue(byEnding(words, "key") ?? byAnyWord(words));
}

function ruleOfLabel(label: string): Rule | undefined {
  const words = wordsOfLabel(label);
  if (/^(search|filter|find)$/.test(words[0] ?? "")) return undefined;
  for (let end = words.length; end > 0; end--) {
    const meaning = phraseBefore(words, end);
    if (meaning?.kind !== "name" || MEANINGS.get(words[end] ?? "")?.kind === "descriptor") continue;
    // In a sentence, "pass" and "card" are ordinary words.
    const isOrdinary = words.length > 2 && (meaning.of.when === "secretlike" || meaning.of.least === 12);
    const rule = isOrdinary ? undefined : ruleWithoutValue(meaning.of);
    if (rule) return rule;
  }
  return byUnspaced(label)?.rule;
}

/** A field is judged before it has a value, so a name that needs a random one says nothing. */
function ruleWithoutValue(of: Class | undefined): Rule | undefined {
  return of && !["opaque", "random", "code"].includes(of.when) ? of.rule : undefined;
}

function isBareName(text: string): boolean {
  const [word = "", remark = "required", ...more] = wordsOfLabel(text);
  return BARE_NAMES.has(word) && /^(required|optional)$/.test(remark) && more.length === 0;
}

/** As "Product name" does. */
function namesAThing(label: string): boolean {
  const words = wordsOf(label);
  return words.length > 1 && words.at(-1) === "name" && !PEOPLE.has(words.at(-2) ?? "");
}
