import { SECRET_WORDS } from "./names";

export const REDACTED = "[redacted]";

// Pages choose this text, so each pattern must take linear time.
const BEARER = /\b(Bearer[ \t]{1,8})[\w.~+/=-]{8,}/gi;
const JWT = /(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g;
const USERINFO = /(:\/\/)[^\s/?#"'<>]*@/g;
// Three letters are also found by chance, as in base64, so they must end a word.
const WORDS = SECRET_WORDS.map((word) => (word.length > 3 ? word : String.raw`${word}2?(?![a-z\d+/])`));
const SECRET_NAME = String.raw`(?:${WORDS.join("|")})[\w%\]-]{0,40}`;
const SIGN = String.raw`\\?["']?[ \t]{0,8}[:=][ \t]{0,8}`;
const QUOTED = String.raw`(\\")[^"]*?(?=\\?"|$)|(")[^"\\]*(?:\\.[^"\\]*)*|(')[^']*`;
const BARE = String.raw`(?:(?:Basic|Bearer|Digest) )?[^\s&,;"'}<]+`;
const ASSIGNMENT = new RegExp(`(${SECRET_NAME}${SIGN})(?:${QUOTED}|${BARE})`, "gi");

export function maskSecrets(text: string): string {
  return text
    .replace(USERINFO, "$1")
    .replace(JWT, REDACTED)
    .replace(BEARER, `$1${REDACTED}`)
    .replace(ASSIGNMENT, `$1$2$3$4${REDACTED}`);
}

/** A string that is wholly a URL also loses its fragment. */
export function maskString(text: string): string {
  return maskSecrets(/^https?:\/\/\S+$/i.test(text) ? text.replace(/#.*/, "") : text);
}

/** Keeps the length and the spaces, so that the layout holds. */
export function asterisks(text: string): string {
  return text.replace(/\S/gu, "*");
}
