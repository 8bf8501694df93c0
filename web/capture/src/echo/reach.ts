// Which values echo, and how far. The server's `secrets.rs` and `page/history.rs` are the model.

import { digitCount, holdsPlaceholder, isCommonWord, isMessage, isOpaque, isUuid, looksSecret } from "../names/shapes";
import type { Rule } from "../names/vocabulary";

/** A `word` goes between word boundaries, and not from styles or from names in markup. */
export type Reach = "word" | "anywhere";

const SHORTEST_BEGINNING = 8;
/** A beginning of this length tells much, even if it is made of plain words. */
const LONG_BEGINNING = 12;

export const NUMBERED_RULES: Rule[] = ["card", "iban", "phone", "government-id", "financial"];

const encoder = new TextEncoder();

/** Gives nothing for a value that is short or common, so that its other uses are more likely chance. */
export function reachOf(value: string, rule: Rule): Reach | undefined {
  const { length } = encoder.encode(value);
  if (length < (rule === "name" ? 3 : 5) || value.length < 2 || isCommonWord(value) || holdsPlaceholder(value))
    return undefined;
  const wordIf = (holds: boolean): Reach | undefined => (holds ? "word" : undefined);
  const hasDigit = /\d/.test(value);
  const isOdd = length >= 8 && !/^(\d+|[a-z _-]+)$/i.test(value);
  switch (rule) {
    case "cookie":
      return isOpaque(value) || isUuid(value) ? "anywhere" : undefined;
    case "hidden-field":
      return isOpaque(value) && !isUuid(value) ? "anywhere" : undefined;
    case "password":
    case "token":
    case "private-key":
      if (isOdd || isOpaque(value)) return "anywhere";
      return wordIf(!isMessage(value) && length >= (rule === "token" ? 10 : 6));
    case "one-time-code":
      return wordIf(hasDigit && length >= 6);
    case "email":
      return wordIf(value.includes("@") || isOdd);
    case "name":
      // With a digit, it is the name of a thing.
      return wordIf(!hasDigit && !isMessage(value) && (value.includes(" ") || !/^\p{Ll}/u.test(value)));
    case "medical":
      return wordIf(!isMessage(value) && length >= 8);
    case "address":
      return wordIf(hasDigit && length >= 7);
    case "card-detail":
      return undefined;
    default:
      return wordIf(hasDigit && length >= 8);
  }
}

/** Whether a value that is still being typed echoes. A plain word does not. */
export function isTellingBeginning(beginning: string, rule: Rule): boolean {
  if (beginning.length < SHORTEST_BEGINNING) return false;
  if (NUMBERED_RULES.includes(rule)) return digitCount(beginning) >= SHORTEST_BEGINNING;
  if (rule === "email") return looksSecret(beginning) || beginning.includes(".");
  const isLong = beginning.length >= LONG_BEGINNING;
  if (rule === "password" || rule === "token") return isLong || looksSecret(beginning);
  return isLong && (rule === "name" || rule === "address");
}
