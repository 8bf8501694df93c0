// What a key, header or parameter says about its value, as the server's `names` module has it.
// The last words decide: a `csrfToken` is a token, and a `tokenCount` is a count.

import { amongMessages } from "./class";
import { ANYWHERE, type Class, MEANINGS, MESSAGE_STARTS, SUFFIXES, UNSPACED } from "./vocabulary";
import { phraseBefore, wordsOf } from "./words";

/** In a `parameter`, short names such as `code` carry credentials. `prose` is the words before a colon. */
export type Place = "key" | "parameter" | "prose";

const MOST_REMEMBERED = 2000;
const LONGEST_REMEMBERED = 80;
/** Nearly every name of a recording has come before. */
const remembered = new Map<string, Class | undefined>();

export function classify(name: string, place: Place): Class | undefined {
  if (name.length > LONGEST_REMEMBERED) return byVocabulary(name, place);
  const key = `${place} ${name}`;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  if (!remembered.has(key)) remembered.set(key, byVocabulary(name, place));
  return remembered.get(key);
}

function byVocabulary(name: string, place: Place): Class | undefined {
  const words = wordsOf(name);
  const found = byEnding(words, place) ?? (place === "prose" ? undefined : byAnyWord(words)) ?? byUnspaced(name);
  return found && words.length > 1 && MESSAGE_STARTS.has(words[0] ?? "") ? amongMessages(found) : found;
}

export function byEnding(words: string[], place: Place): Class | undefined {
  for (let end = words.length; end > 0; end--) {
    const meaning = phraseBefore(words, end);
    const isWholeParameter = place === "parameter" && end === 1;
    if (!meaning) return classOfPhrase(SUFFIXES.find((suffix) => words[end - 1]?.endsWith(suffix)));
    if (meaning.kind === "filler") continue;
    if (meaning.kind === "parameter") return isWholeParameter ? meaning.of : undefined;
    if (meaning.kind !== "name") return undefined;
    if (meaning.of.when !== "random") return meaning.of;
    // `token_key` says more by its other word.
    return isWholeParameter ? { ...meaning.of, when: "opaque" } : (byAnyWord(words) ?? meaning.of);
  }
  return undefined;
}

export function byAnyWord(words: string[]): Class | undefined {
  const ending = phraseBefore(words, words.length)?.kind;
  if (ending === "descriptor" || ending === "harmless") return undefined;
  const phrases = words.slice(0, -1).flatMap((word, index) => [word, word + words[index + 1]]);
  const found = classOfPhrase(phrases.find((phrase) => ANYWHERE.has(phrase)));
  return found && { rule: found.rule, when: found.rule === "password" ? "not-message" : "secretlike" };
}

/** For a name in a script without spaces. */
export function byUnspaced(name: string): Class | undefined {
  if (name.length > 100 || !/[\u3000-\uffff]/.test(name)) return undefined;
  return UNSPACED.find(([phrase]) => name.includes(phrase))?.[1];
}

function classOfPhrase(phrase: string | undefined): Class | undefined {
  const meaning = MEANINGS.get(phrase ?? "");
  return meaning?.kind === "name" ? meaning.of : undefined;
}

/** Whether an object under this key holds messages about fields, and not their values. */
export function holdsMessages(key: string): boolean {
  const noun = wordsOf(key).findLast((word, index) => index === 0 || !/^(details|info|data)$/.test(word));
  return key === "i18n" || /^(error|message|label|placeholder|translation|locale|string)s?$/.test(noun ?? "");
}
