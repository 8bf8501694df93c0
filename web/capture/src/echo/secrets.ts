import { cut } from "../json";
import { MAX_SECRET_CHARS } from "../limits";
import type { Span } from "../mask/spans";
import { isPlaceholder, partsOfName } from "../names/shapes";
import type { Rule } from "../names/vocabulary";
import { type Reach, reachOf } from "./reach";
import { EchoSearch, type Syntax } from "./search";

/** Each has room of its own, so that a flood of tokens cannot crowd out a password. */
export type Origin = "typed" | "seen";

/** In clear. It belongs in memory, and never in a store, a recording or a log. */
export type KnownSecrets = readonly { value: string; rule: Rule; origin: Origin }[];

const MOST_VALUES = 10_000;
const MOST_CHARS = 1_000_000;

/** The values that capture has masked. The server never learns them, so their echoes are for capture to remove. */
export class Secrets {
  /** Set once a value has found no room. */
  hasOverflowed = false;
  private readonly learned: KnownSecrets[number][] = [];
  private readonly reaches = new Map<string, Reach>();
  private readonly used = { typed: { values: 0, chars: 0 }, seen: { values: 0, chars: 0 } };
  private search?: EchoSearch;

  constructor(known: KnownSecrets = []) {
    for (const { value, rule, origin } of known) this.learn(value, rule, origin);
  }

  /** It only grows. */
  get known(): KnownSecrets {
    return this.learned;
  }

  learn(whole: string, rule: Rule, origin: Origin): void {
    const value = cut(whole.trim(), MAX_SECRET_CHARS);
    const before = this.reaches.get(value);
    if (before === "anywhere" || isPlaceholder(value)) return;
    const reach = reachOf(value, rule);
    if (!reach || reach === before) return;
    const used = this.used[origin];
    if (used.values >= MOST_VALUES || used.chars + value.length > MOST_CHARS) {
      this.hasOverflowed = true;
      return;
    }
    used.values += 1;
    used.chars += value.length;
    // A slice would keep alive the whole text that it was cut from.
    const own = structuredClone(value);
    this.reaches.set(own, reach);
    this.learned.push({ value: own, rule, origin });
    (this.search ??= new EchoSearch()).add(own, rule, reach);
  }

  /** For a value that is no longer being typed. A page greets a person by a part of the name. */
  learnFinished(value: string, rule: Rule, origin: Origin): void {
    for (const each of [value, ...(rule === "name" ? partsOfName(value) : [])]) this.learn(each, rule, origin);
  }

  /** The spans may overlap. */
  echoesIn(text: string, syntax: Syntax = "text"): Span[] {
    return this.search?.find(text, syntax) ?? [];
  }
}
