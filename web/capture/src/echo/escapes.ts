// Finds things behind escapes. Decoding the text, and not encoding the secret, covers each mix of spellings.

import { decodeHTMLStrict } from "entities/decode";
import { parseJson } from "../json";
import { merged, type Span } from "../mask/spans";

export interface Escaping {
  pattern: RegExp;
  /** Gives back what it cannot decode. */
  decode(escape: string): string;
}

export const BACKSLASHES: Escaping = {
  pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|["'\\/bfnrt])/g,
  decode: (escape) => (escape === "\\'" ? "'" : String(parseJson(`"${escape.replace("x", "u00")}"`))),
};

const PERCENTS: Escaping = {
  // One character of UTF-8.
  pattern: /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi,
  decode: (escape) => percentDecoded(escape),
};

const REFERENCES: Escaping = {
  pattern: /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi,
  decode: decodeHTMLStrict,
};

const ALL = [BACKSLASHES, PERCENTS, REFERENCES];
/** As in a form, within a parameter, within JSON. */
const MOST_LAYERS = 3;

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What `find` reports of the text and of its decoded forms, as spans of the text itself. */
export function findBehindEscapes(text: string, find: (text: string) => Span[], escapings: Escaping[] = ALL): Span[] {
  const read = new Set<string>();
  const search = (layer: string, depth: number): Span[] => {
    read.add(layer);
    let spans = find(layer);
    // One kind at a time, since a secret may itself hold what reads as an escape of another kind.
    for (const escaping of depth < MOST_LAYERS ? escapings : []) {
      const decoded = layer.replace(escaping.pattern, (escape) => escaping.decode(escape));
      if (decoded !== layer && !read.has(decoded))
        spans = spans.concat(inSource(search(decoded, depth + 1), layer, escaping));
    }
    return spans;
  };
  return /[\\%&]/.test(text) ? search(text, 0) : find(text);
}

function inSource(spans: Span[], source: string, { pattern, decode }: Escaping): Span[] {
  if (spans.length === 0) return spans;
  // For each place in the decoded text, its place in the source.
  const places = new Uint32Array(source.length + 1);
  let [filled, copied] = [0, 0];
  for (const { 0: escape, index } of source.matchAll(pattern)) {
    while (copied < index) places[filled++] = copied++;
    places.fill(index, filled, (filled += decode(escape).length));
    copied += escape.length;
  }
  while (copied <= source.length) places[filled++] = copied++;
  return spans.map((span) => ({ ...span, start: places[span.start] ?? 0, end: places[span.end] ?? source.length }));
}

/** Where the text has this one value: plain, escaped, or with `+` for its spaces. */
export function spansSpelling(value: string, text: string): Span[] {
  const spellings = [...new Set([value, value.replaceAll(" ", "+")])].filter(Boolean);
  return merged(
    findBehindEscapes(text, (layer) =>
      spellings.flatMap((spelling) => {
        const spans = [];
        for (let at = layer.indexOf(spelling); at >= 0; at = layer.indexOf(spelling, at + spelling.length))
          spans.push({ start: at, end: at + spelling.length });
        return spans;
      }),
    ),
  );
}
