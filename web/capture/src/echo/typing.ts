import type { findCredentials } from "../mask/credentials";
import { partsOfName } from "../names/shapes";
import type { FieldRule, Rule } from "../names/vocabulary";
import { HEAD_CHARS } from "./dictionary";
import { isTellingBeginning } from "./reach";
import type { Origin, Secrets } from "./secrets";

/** What the page tells of a field that it masks. */
export interface FieldValue {
  value: string;
  /** None for free text, which may hold a secret. */
  rule?: FieldRule;
  /** False while the field has the focus. */
  isFinished: boolean;
}

const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/g;
const LONG_NUMBER = /(?<!\d)\d(?:[ -]?\d){11,18}(?!\d)/g;

/**
 * Learns from what fields hold. A page may log or send a value at each keystroke, so its beginnings echo too. Not all of
 * them: whoever types `Summer2024!` must not take "Summer" out of the page.
 */
export class Typing {
  /** The latest value of the field that has the focus, if it may turn out to be the whole. */
  private open?: { value: string; rule: Rule };
  /** What that field held before characters were deleted from its end. */
  private longest = "";

  /** Without `find`, only email addresses and card numbers are learned from free text. */
  constructor(
    private readonly secrets: Secrets,
    private readonly find?: typeof findCredentials,
  ) {}

  note({ value, rule, isFinished }: FieldValue): void {
    if (!rule) return this.noteFreeText(value);
    if (rule === "bare-name") return isFinished ? this.noteBareName(value) : undefined;
    if (isFinished) return this.secrets.learnFinished(value, rule, rule === "hidden-field" ? "seen" : "typed");
    if (!value.startsWith(this.open?.value ?? "")) this.finish();
    this.learnBeginning(value, rule);
    const isBeingDeleted = this.longest.length > value.length && this.longest.startsWith(value);
    if (!isBeingDeleted) this.longest = value;
    this.open = isBeingDeleted ? undefined : { value, rule };
  }

  /** Takes what is being typed for the whole value. */
  finish(): void {
    if (this.open) this.secrets.learnFinished(this.open.value, this.open.rule, "typed");
    this.open = undefined;
  }

  /** Whoever calls a project "Spring Catalogue" must not take "Catalogue" out of the page, so only the whole echoes. */
  private noteBareName(name: string): void {
    if (partsOfName(name).length > 0) this.secrets.learn(name, "name", "typed");
  }

  /** As in a search box that asks the server at each key. The server knows such a value only when it is whole. */
  private noteFreeText(text: string): void {
    const found: [string, Rule][] = [
      ...(text.match(EMAIL) ?? []).map((it): [string, Rule] => [it, "email"]),
      ...(text.match(LONG_NUMBER) ?? []).filter(hasLuhnSum).map((it): [string, Rule] => [it, "card"]),
    ];
    this.find?.(text, "text", (value, rule) => found.push([value, rule]));
    for (const [value, rule] of found) {
      this.secrets.learn(value, rule, "seen");
      for (let end = 1; end < Math.min(value.length, HEAD_CHARS); end++)
        this.learnBeginning(value.slice(0, end), rule, "seen");
    }
  }

  private learnBeginning(value: string, rule: Rule, origin: Origin = "typed"): void {
    // A longer beginning is found by its head, and would fill the memory in the square of its length.
    if (value.length <= 2 * HEAD_CHARS && isTellingBeginning(value.trim(), rule))
      this.secrets.learn(value, rule, origin);
  }
}

function hasLuhnSum(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  const weighed = digits.map((digit, place) => (place % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit));
  return weighed.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}
