import type { Rule } from "../names/vocabulary";
import { base64Spellings } from "./base64";
import { NUMBERED_RULES, type Reach } from "./reach";

export interface Spelling {
  text: string;
  rule: Rule;
  reach: Reach;
  isBase64?: boolean;
}

/** The forms of a value that undoing escapes does not lead back to it. */
export function spellingsOf(value: string, rule: Rule, reach: Reach): Spelling[] {
  const texts = new Set([value, value.replaceAll(" ", "+")]);
  const compact = value.replace(/[^a-z\d]/gi, "");
  if (NUMBERED_RULES.includes(rule) && compact.length >= 9) texts.add(compact);
  // A key that people copy by hand is shown in groups of four.
  if (/^[A-Z\d]{16,64}$/.test(value)) {
    const grouped = value.replace(/.{4}(?=.)/g, "$& ");
    texts.add(grouped).add(grouped.replaceAll(" ", "-")).add(grouped.toLowerCase());
  }
  const encoded = reach === "anywhere" ? base64Spellings(value) : [];
  return [
    ...[...texts].map((text) => ({ text, rule, reach })),
    ...encoded.map((text) => ({ text, rule, reach, isBase64: true })),
  ];
}
