// Credentials that a text shows to be such. Pages choose this text, so each pattern must take linear time.

import { BACKSLASHES, findBehindEscapes, percentDecoded } from "../echo/escapes";
import type { Syntax } from "../echo/search";
import { isCommonWord, isOpaque, isPlaceholder, isUuid, looksSecret } from "../names/shapes";
import { findAssignments } from "./assignments";
import { Finder, type Learn } from "./finder";
import type { Span } from "./spans";

const BEARER = /\b(?:Bearer|bearer|BEARER) ([\w.~+/=|%-]{7,}[\w~+/=|%-])/g;
const JWT = /(?<![\w-])eyJ[\w-]{9,}\.[\w-]{4,}\.(?:[\w-]{4,}(?:\.[\w-]{16,}){0,2})?/g;
const USERINFO = /:\/\/([^\s/?#"<>\\]{1,512})@(?=[\w[])/g;

/** The spans may overlap. In code, `.password:hover` is no assignment. */
export function findCredentials(text: string, syntax: Syntax, learn: Learn): Span[] {
  const find = (layer: string): Span[] => {
    const finder = new Finder(layer, learn);
    if (layer.includes("eyJ")) findJwts(finder);
    if (layer.includes("@")) findUserinfo(finder);
    if (/bearer /i.test(layer)) findBearers(finder);
    if (syntax === "text") findAssignments(finder);
    return finder.spans;
  };
  return findBehindEscapes(text, find, syntax === "text" ? [BACKSLASHES] : []);
}

function findJwts(finder: Finder): void {
  for (const { 0: jwt, index } of finder.text.matchAll(JWT)) finder.remove(index, index + jwt.length, "token");
}

function findUserinfo(finder: Finder): void {
  for (const { 1: userinfo = "", index } of finder.text.matchAll(USERINFO)) {
    const [start, password] = [index + "://".length, userinfo.slice(userinfo.indexOf(":") + 1)];
    const isList = /^[^:]*[,;|]/.test(userinfo);
    if (isList || isPlaceholder(userinfo)) continue;
    finder.spans.push({ start, end: start + userinfo.length + "@".length, isUserinfo: true });
    finder.learn(percentDecoded(password), "password");
  }
}

function findBearers(finder: Finder): void {
  for (const { 0: whole, 1: token = "", index } of finder.text.matchAll(BEARER)) {
    const end = index + whole.length;
    const next = finder.text.charAt(end);
    const isToken = looksSecret(token) || (/^["'\r\n]?$/.test(next) && !isCommonWord(token));
    // As in `Bearer error="invalid_token"`.
    const isParameter = token.endsWith("=") && token.length < 20 && /["\\]/.test(next);
    if (isToken && !isParameter) finder.remove(end - token.length, end, "token");
  }
}

/**
 * The random words in the fragment of an address. The server would keep them, but this is where pages put the keys that
 * no server is to see. A route's ids stay.
 */
export function findKeysInFragment(text: string): Span[] {
  const start = /^https?:\/\/[^\s#]+#(?!!?\/)(?=\S+$)/i.exec(text)?.[0].length;
  if (start === undefined) return [];
  return [...text.slice(start).matchAll(/[^&=,;?]+/g)]
    .filter(([word]) => isOpaque(word) && !isUuid(word))
    .map(({ 0: word, index }) => ({ start: start + index, end: start + index + word.length }));
}
