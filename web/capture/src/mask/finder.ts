import { base64Decoded } from "../echo/base64";
import { percentDecoded } from "../echo/escapes";
import { isMaskedAs } from "../names/class";
import { classify } from "../names/classify";
import { isPlaceholder, looksSecret } from "../names/shapes";
import { type Class, isCredential, type Rule } from "../names/vocabulary";
import type { Span } from "./spans";

/** Is told each value that is masked, so that its echoes can be. */
export type Learn = (value: string, rule: Rule) => void;

const SCHEME = /^(bearer|basic|token|digest|negotiate|ntlm|dpop|apikey|oauth|bot) +/i;
const COOKIE_ATTRIBUTE = /^(domain|expires|httponly|max-age|partitioned|path|priority|samesite|secure|version)$/i;

/** Collects what the detectors report about one text. */
export class Finder {
  readonly spans: Span[] = [];

  constructor(
    readonly text: string,
    readonly learn: Learn,
  ) {}

  /** `value` is what the span spells. */
  remove(start: number, end: number, rule: Rule, value: string = this.text.slice(start, end)): void {
    if (isPlaceholder(value)) return;
    this.spans.push({ start, end, rule });
    this.learn(value, rule);
  }

  /** Removes the value of a name, less what only frames it. False if the value is not what the name suggests. */
  removeNamed(start: number, end: number, of: Class, value: string = this.text.slice(start, end)): boolean {
    if (!isMaskedAs(of, value)) return false;
    const spelled = this.text.slice(start, end);
    const scheme = of.rule === "token" ? SCHEME.exec(spelled)?.[0] : undefined;
    if (of.when === "cookie-list" && spelled.includes("=")) this.removeCookies(start, spelled);
    else if (scheme) this.removeAfterScheme(start + scheme.length, end);
    else this.remove(start, end, of.rule, value);
    return true;
  }

  private removeAfterScheme(start: number, end: number): void {
    const password = /:(.*)/.exec(base64Decoded(this.text.slice(start, end)) ?? "")?.[1];
    if (password) this.learn(password, "password");
    this.remove(start, end, "token");
  }

  /** Names and attributes stay. */
  private removeCookies(offset: number, list: string): void {
    for (const { 0: part, index } of list.matchAll(/[^;\s][^;\n]*/g)) {
      const pair = part.trimEnd();
      const [name = ""] = pair.split("=", 1);
      if (COOKIE_ATTRIBUTE.test(name)) continue;
      // A bare value in base64 ends in `=`, and has no name.
      const isNamed = name !== pair && (/[^= ]/.test(pair.slice(name.length)) || !looksSecret(name));
      const spelled = isNamed ? pair.slice(name.length + 1) : pair;
      const [end, value] = [offset + index + pair.length, percentDecoded(spelled.replace(/^"|"$/g, ""))];
      this.remove(end - spelled.length, end, "cookie", value);
      const of = isNamed ? classify(name, "key") : undefined;
      if (of && isCredential(of.rule) && isMaskedAs(of, value)) this.learn(value, of.rule);
    }
  }
}
