// What is left of a secret where a text was cut. Chrome's previews drop the middle of a long string, pages shorten with
// an ellipsis, and capture itself stops at a length.

import type { Span } from "../mask/spans";
import type { Rule } from "../names/vocabulary";
import { Dictionary, HEAD_CHARS } from "./dictionary";

/** A shorter remnant tells little, and matches by chance. */
export const SHORTEST_REMNANT = 6;
/** At the end of a text, where nothing shows that there was a cut. */
const SHORTEST_UNMARKED_REMNANT = 10;
const SHORTEST_CUT_TEXT = 100;

const reversed = (text: string): string => text.split("").reverse().join("");
const isWordEdge = (text: string, at: number): boolean => !/^[a-z\d]{2}$/i.test(text.charAt(at - 1) + text.charAt(at));

export class Remnants {
  private readonly beginnings = new Dictionary<Rule>();
  private readonly endings = new Dictionary<Rule>();

  add(value: string, rule: Rule): void {
    this.beginnings.set(value, rule);
    this.endings.set(reversed(value.slice(-HEAD_CHARS)), rule);
  }

  /** Reads only between one ellipsis and the next, so its time is linear. */
  find(text: string): Span[] {
    const cuts = text.includes("…") || text.includes("...") ? [...text.matchAll(/…|\.\.\./g)] : [];
    const spans: (Span | undefined)[] = [];
    let start = 0;
    for (const [position, { 0: ellipsis, index }] of cuts.entries()) {
      spans.push(this.beginningBefore(text, start, index, SHORTEST_REMNANT));
      start = index + ellipsis.length;
      spans.push(this.endingAfter(text, start, cuts[position + 1]?.index ?? text.length));
    }
    if (text.length >= SHORTEST_CUT_TEXT)
      spans.push(this.beginningBefore(text, start, text.length, SHORTEST_UNMARKED_REMNANT));
    return spans.filter((span) => span !== undefined);
  }

  private beginningBefore(text: string, from: number, end: number, shortest: number): Span | undefined {
    for (let start = Math.max(from, end - HEAD_CHARS); start <= end - shortest; start++) {
      const rule = isWordEdge(text, start) && this.beginnings.startingWith(text.slice(start, end));
      if (rule) return { start, end, rule };
    }
    return undefined;
  }

  private endingAfter(text: string, start: number, upTo: number): Span | undefined {
    for (let end = Math.min(upTo, start + HEAD_CHARS); end >= start + SHORTEST_REMNANT; end--) {
      const rule = isWordEdge(text, end) && this.endings.startingWith(reversed(text.slice(start, end)));
      if (rule) return { start, end, rule };
    }
    return undefined;
  }
}
