import { MEANINGS, type Meaning } from "./vocabulary";

const MOST_LETTERS = 120;
const LONGEST_PHRASE = 4;
/** As on the server, every character beyond ASCII counts as a lower-case letter. */
const WORD = /[A-Z]+(?![a-z])[^\0-`{-\x7f]*|[A-Z]?[^\0-`{-\x7f]+/g;

/** `X-CSRF-Token`, `csrfToken` and `user[csrf_token]` all end in the same two words. Digits only separate. */
export function wordsOf(name: string): string[] {
  return (name.slice(-MOST_LETTERS).match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** For text that a person reads, in which not all that lies beyond ASCII is a letter. */
export function wordsOfLabel(label: string): string[] {
  const start = label.slice(0, 100);
  return wordsOf(/[^\0-\x7f]/.test(start) ? start.toLowerCase().replace(/[^\p{L}\p{N}]/gu, " ") : start);
}

/** The meaning of the longest phrase that ends before word `end`. */
export function phraseBefore(words: string[], end: number): Meaning | undefined {
  for (let first = Math.max(0, end - LONGEST_PHRASE); first < end; first++) {
    const meaning = MEANINGS.get(words.slice(first, end).join(""));
    if (meaning) return meaning;
  }
  return undefined;
}
