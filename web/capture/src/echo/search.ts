import { MAX_SECRET_CHARS } from "../limits";
import { merged, type Span } from "../mask/spans";
import type { Rule } from "../names/vocabulary";
import { base64Decoded } from "./base64";
import { Remnants, SHORTEST_REMNANT } from "./cuts";
import { agreement, Dictionary, HEAD_CHARS } from "./dictionary";
import { findBehindEscapes } from "./escapes";
import type { Reach } from "./reach";
import { type Spelling, spellingsOf } from "./spellings";

/** `code` is a style, a key, or a name in markup, where a word is no echo. */
export type Syntax = "text" | "code";

const BASE64_RUN = /[\w+/-]{7,}={0,2}/g;
/** An escape, a cut, a run of base64, or the length at which a text may have been cut unmarked. Most texts have none. */
const MAY_HIDE_ONE = /[\\%&…]|\.\.\.|[\w+/-]{7}|^[^]{100}/;
const REST_OF_TOKEN = /[\w.+/=-]*/y;
const SURNAME = / \p{Lu}[\p{Ll}'’-][\p{L}'’-]{0,30}/uy;

/** Finds known values where nothing marks them, in time that is linear in the text. */
export class EchoSearch {
  private readonly spellings = new Dictionary<Spelling>();
  private readonly remnants = new Remnants();
  /** Of a text that can hold an echo: the shortest spelling, or a remnant with its ellipsis. */
  private fewestChars = SHORTEST_REMNANT + 1;

  add(value: string, rule: Rule, reach: Reach): void {
    for (const spelling of spellingsOf(value, rule, reach)) {
      this.spellings.set(spelling.text, spelling);
      this.fewestChars = Math.min(this.fewestChars, spelling.text.length);
    }
    this.remnants.add(value, rule);
  }

  find(text: string, syntax: Syntax): Span[] {
    if (text.length < this.fewestChars) return [];
    if (!MAY_HIDE_ONE.test(text) && this.spellings.nextCandidate(text, 0) < 0) return [];
    if (syntax === "code") return findBehindEscapes(text, (layer) => this.whole(layer, syntax));
    return findBehindEscapes(text, (layer) => [
      ...this.whole(layer, syntax),
      ...this.remnants.find(layer),
      ...this.inBase64(layer),
    ]);
  }

  private whole(text: string, syntax: Syntax): Span[] {
    const spans: Span[] = [];
    for (let at = 0; (at = this.spellings.nextCandidate(text, at)) >= 0;) {
      const span = this.longestAt(text, at, syntax);
      if (span) spans.push(span);
      at = span?.end ?? at + 1;
    }
    return spans;
  }

  private longestAt(text: string, start: number, syntax: Syntax): Span | undefined {
    for (const spelling of this.spellings.standingAt(text, start)) {
      const { rule, reach, isBase64 } = spelling;
      const isLong = spelling.text.length > HEAD_CHARS;
      if (syntax === "code" && !countsInCode(spelling, text.charAt(start - 1))) continue;
      if (isLong) return { start, end: endOfLong(text, start, spelling.text), rule, isBase64 };
      const end = start + spelling.text.length;
      if (reach === "word" && (runsOn(text, start, -1) || runsOn(text, end - 1, 1))) continue;
      // Half of another person's name would keep the server from knowing the other half.
      const isGivenName = rule === "name" && !spelling.text.includes(" ");
      return { start, end: isGivenName ? endOf(SURNAME, text, end) : end, rule, isBase64 };
    }
    return undefined;
  }

  private inBase64(text: string): Span[] {
    const spans: Span[] = [];
    const holdsEcho = (run: string, start: number): boolean => {
      // A word has no capital in its middle.
      const decoded = /.[A-Z]/.test(run) ? base64Decoded(run) : undefined;
      const within = decoded ? merged(findBehindEscapes(decoded, (layer) => this.whole(layer, "text"))) : [];
      if (within.length > 0) spans.push({ start, end: start + run.length, rule: within[0]?.rule, within });
      return within.length > 0;
    };
    for (const { 0: run, index } of text.matchAll(BASE64_RUN)) {
      if (holdsEcho(run, index) || !/[/_-]/.test(run)) continue;
      // It may be one segment of a path, or follow a prefix.
      for (const piece of run.matchAll(/[^/_-]{7,}/g)) holdsEcho(piece[0], index + piece.index);
    }
    return spans;
  }
}

/** A hidden field may hold a build's hash, which class names repeat. In a style's URL it is still a parameter. */
function countsInCode({ rule, reach }: Spelling, before: string): boolean {
  return reach === "anywhere" && (rule !== "hidden-field" || before === "=");
}

/** If text and spelling part, it is a cut copy or another secret with the same head, so the rest of the word goes too. */
function endOfLong(text: string, start: number, spelling: string): number {
  const agreed = agreement(spelling, text, start);
  const isWhole = agreed === spelling.length && agreed < MAX_SECRET_CHARS;
  return isWhole ? start + agreed : endOf(REST_OF_TOKEN, text, start + agreed);
}

function endOf(sticky: RegExp, text: string, from: number): number {
  sticky.lastIndex = from;
  return sticky.test(text) ? sticky.lastIndex : from;
}

/** Whether the word or the number at `edge` goes on in that direction. */
function runsOn(text: string, edge: number, direction: 1 | -1): boolean {
  const outward = text.charAt(edge) + text.charAt(edge + direction) + text.charAt(edge + 2 * direction);
  return /^([a-z\d]{2}|\d\.\d)/i.test(outward);
}
