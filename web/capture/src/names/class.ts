// Whether a value is what its name suggests. The server's `names/class.rs` is the model.

import { digitCount, isCommonWord, isMessage, isMostlyDigits, looksSecret } from "./shapes";
import { type Class, isAlwaysMasked, isCredential, MEANINGS, type Rule } from "./vocabulary";
import { wordsOf, wordsOfLabel } from "./words";

/** Whether capture masks the value. What it leaves, the server judges, and then also finds the echoes of. */
export function isMaskedAs({ rule, when, least = 0 }: Class, value: string): boolean {
  if (!isAlwaysMasked(rule) || isCaption(value) || (!isCredential(rule) && isNameOf(rule, value))) return false;
  switch (when) {
    case "always":
    case "cookie-list":
      return true;
    case "one-word":
      return !value.trim().includes(" ") && !isCommonWord(value);
    case "not-message":
      return !isMessage(value) && !isCommonWord(value);
    case "secretlike":
      return looksSecret(value) && (rule !== "token" || value.length >= 8);
    case "digits":
      return digitCount(value) >= least && isMostlyDigits(value);
    default:
      // Names such as `session`, `key` and `code` say little, and a project's policy may allow them.
      return false;
  }
}

/** Translations file a field's caption under its name. */
function isCaption(text: string): boolean {
  if (text.length > 40 || !/^\p{Lu}[\p{L} ()]*$/u.test(text)) return false;
  return text.includes(" password") || MEANINGS.get(wordsOfLabel(text).join(""))?.kind === "name";
}

/** Whether the text is itself what such a value is called, as in `API_KEY = "api_key"` or a list of columns. */
export function isNameOf(rule: Rule, text: string): boolean {
  const meaning = /^[a-z_]{1,30}$/i.test(text) ? MEANINGS.get(wordsOf(text).join("")) : undefined;
  return meaning?.kind === "name" && meaning.of.rule === rule;
}

/** Whether the name says little, and the value's shape decides. */
export function isGuess({ when }: Class): boolean {
  return ["opaque", "secretlike", "random", "code"].includes(when);
}

/** For a name that more likely stands for a message about the field than for its value. */
export function amongMessages(of: Class): Class {
  return of.when === "always" ? { ...of, when: isCredential(of.rule) ? "one-word" : "not-message" } : of;
}

/** For a name that may be none, such as that of an attribute. */
export function doubted(of: Class): Class {
  const isSure = of.when === "always" || of.when === "not-message";
  if (isSure && (isCredential(of.rule) || of.rule === "one-time-code")) return { ...of, when: "secretlike" };
  return of.when === "cookie-list" ? { ...of, when: "opaque" } : of;
}

/** The class of a member that has none of its own, in an object of this class. */
export function classOfMember(of: Class, name: string): Class | undefined {
  const words = wordsOf(name);
  const whole = words.join("");
  if (of.rule === "card") return /^(number|num|no)$/.test(whole) ? { ...of, least: 4 } : undefined;
  const isDescriptor = [words.at(-1) ?? "", whole].some((phrase) => MEANINGS.get(phrase)?.kind === "descriptor");
  if (isDescriptor || isGuess(of)) return undefined;
  return of.when === "always" || of.when === "cookie-list" ? { ...of, when: "not-message" } : of;
}
