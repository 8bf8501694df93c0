// Where the value of an assignment ends. Each function takes the text from the value's start on.

import { digitCount, holdsPlaceholder, isCommonWord, isOpaque, looksSecret, markerLength } from "../names/shapes";
import { type Class, isCredential, type Rule } from "../names/vocabulary";

/** `?name=value&`, `"name": value`, `name=value`, and `name: value` or `name = value`. */
export type Form = "parameter" | "quoted" | "tight" | "prose";

const LONGEST_WORD = 512;
// A browser leaves most of what ends a URL in code unescaped in a password.
const END_OF_PASSWORD = /[&"<>\0- ]|\\"|[');,](?=[; )}])|$/;
const END_OF_PARAMETER = /[&"<>\0- #\\');,]|$/;

/** The place of the closing quote. A string that is cut off runs to the end of its line. */
export function quotedEnd(rest: string): number | undefined {
  const quote = rest.charAt(0);
  if (!/["'`]/.test(quote)) return undefined;
  let end = 1;
  while (end < rest.length && rest[end] !== quote && rest[end] !== "\n") end += rest[end] === "\\" ? 2 : 1;
  return Math.min(end, rest.length);
}

export function parameterEnd(rest: string, rule: Rule): number {
  const end = markerLength(rest) || rest.search(rule === "password" ? END_OF_PASSWORD : END_OF_PARAMETER);
  // A form that was logged without encoding: the value runs on to the next field.
  if (rule === "password") return end + (/^ [^&\n="]{0,62}(?=&)/.exec(rest.slice(end))?.[0].length ?? 0);
  // A stack frame appends `:8:146` to a script's URL, and a sentence its full stop.
  const appendix = /\s/.test(rest.charAt(end)) ? /(:\d{1,9}:\d{1,9})?\.?$/ : /(:\d{1,9}:\d{1,9})?$/;
  return rest.slice(0, end).search(appendix);
}

/** A value without quotes, if it looks enough like one. */
export function bareEnd(rest: string, { rule, when }: Class, form: Form): number | undefined {
  if (form === "quoted" && /^[[{]/.test(rest)) return undefined;
  if (!isCredential(rule)) return numberEnd(rest);
  if (when === "cookie-list" && form === "prose" && wordAt(rest).includes("=")) return rest.search(/[\r\n'"]|$/);

  const start = rule === "token" ? (/^(bearer|basic|token) /i.exec(rest)?.[0].length ?? 0) : 0;
  const whole = wordAt(rest.slice(start));
  // A connection string goes on with `;name=`.
  const word = form === "tight" ? whole.slice(0, whole.search(/[;?&][a-z_]{3,}=|$/i)) : whole;
  if (isCode(word) || holdsPlaceholder(word)) return undefined;
  const end = start + word.length;
  const isSecretWord = word.length >= (rule === "password" ? 4 : 8) && looksSecret(word);
  const isPlain = /^[\p{L}\p{N}_-]{4,}$/u.test(word) && !isCommonWord(word);
  // After `token:`, a plain word is more often a reason, such as `signature_expired`.
  const isLastWord = rule === "password" && when === "always" && word.length >= 6 && /^[\r\n]?$/.test(rest.charAt(end));
  const counts = isSecretWord || (isPlain && (form !== "prose" || isLastWord));
  return counts ? end : undefined;
}

/** Up to the next space or quote, less the punctuation that ends a clause. */
function wordAt(rest: string): string {
  const guess = rest.slice(0, LONGEST_WORD);
  let end = guess.search(/[\s\p{Cc}"`<>]/u);
  // Only a long run of token characters is followed further, and that is always taken.
  if (end < 0) end = guess.length + (isOpaque(guess) ? rest.slice(guess.length).search(/[^\w.~+/=-]|$/) : 0);
  while (end > 0 && ".,;)}':\\".includes(rest.charAt(end - 1))) end--;
  return rest.slice(0, end);
}

/** Digits with their separators. */
function numberEnd(rest: string): number | undefined {
  const number = /^\d(?:[\d ./-]{0,38}\d)?(?![a-z\d])/i.exec(rest)?.[0] ?? "";
  return digitCount(number) >= 3 ? number.length : undefined;
}

/** `e.target.value`, `readToken()`, `${secret}` and `hover{color` are expressions, not values. */
function isCode(word: string): boolean {
  const name = /^[a-z_$.-]*/i.exec(word)?.[0] ?? "";
  const rest = word.slice(name.length);
  if (/^[([]/.test(rest)) return digitCount(rest) < 2 || name === "";
  if (/^[,;)}|?:]/.test(rest)) return !looksSecret(name) && (name.includes(".") || name.length <= 4);
  return rest.startsWith("{") || (name === "" && /^![^,};]{1,2}([,};]|$)/.test(rest));
}
