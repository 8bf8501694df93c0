import type { Rule } from "../names/vocabulary";

export const REDACTED = "[redacted]";

/** A part of a text that is to go. */
export interface Span {
  start: number;
  end: number;
  rule?: Rule;
  /** Set on a run of base64 that stays but for its secrets: the spans of its decoded text. */
  within?: Span[];
  /** Set on the base64 spelling of a secret, for which a run around it may stand. */
  isBase64?: boolean;
  /** Set on a URL's user and password, where a marker would leave no valid URL. */
  isUserinfo?: boolean;
}

/** In order, and with those that overlap joined. */
export function merged(spans: Span[]): Span[] {
  const all: Span[] = [];
  const byPlace = (one: Span, other: Span): number =>
    one.start - other.start || other.end - one.end || Number(!one.within) - Number(!other.within);
  for (const span of spans.sort(byPlace)) {
    const last = all.at(-1);
    if (!last || span.start >= last.end) all.push(span);
    else if (span.end > last.end || (last.within && !span.isBase64 && !span.within))
      all[all.length - 1] = { start: last.start, end: Math.max(last.end, span.end), rule: last.rule };
  }
  return all;
}

/** `spans` are merged. */
export function replaced(text: string, spans: Span[], replace: (found: string, span: Span) => string): string {
  let [result, copied] = ["", 0];
  for (const span of spans) {
    result += text.slice(copied, span.start) + replace(text.slice(span.start, span.end), span);
    copied = span.end;
  }
  return result + text.slice(copied);
}

/** Keeps the length and the spaces, so that the layout holds. */
export function asterisks(text: string): string {
  return text.replace(/\S/gu, "*");
}
