const TOKEN = /("[^"\\\n]*(?:\\.[^"\\\n]*)*")(:)?|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b/g;
/** Each token becomes an element. */
const LONGEST_COLOURED = 20_000;

export interface Token {
  text: string;
  kind?: "name" | "string" | "literal";
}

/** Splits indented JSON, which may be cut short, without changing a character. Any other text is one token. */
export function jsonTokens(text: string): Token[] {
  if (text.length > LONGEST_COLOURED || !/^[{[]\n/.test(text)) return [{ text }];
  const tokens: Token[] = [];
  let from = 0;
  for (const { 0: whole, 1: quoted, 2: colon, index } of text.matchAll(TOKEN)) {
    const token: Token = { text: quoted ?? whole, kind: colon ? "name" : quoted ? "string" : "literal" };
    tokens.push({ text: text.slice(from, index) }, token);
    from = index + token.text.length;
  }
  return [...tokens, { text: text.slice(from) }];
}
