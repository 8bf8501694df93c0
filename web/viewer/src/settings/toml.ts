import { StreamLanguage } from "@codemirror/language";

const TOKENS: [RegExp, string][] = [
  [/^#.*/, "comment"],
  [/^("(\\.|[^"\\])*"|'[^']*')/, "string"],
  [/^(true|false)\b/, "bool"],
  [/^\d+/, "number"],
];

/** Enough to colour a policy. The server does the parsing. */
export const toml = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/^\[+[\w.-]+\]+/)) return "heading";
    const kind = TOKENS.find(([pattern]) => stream.match(pattern))?.[1];
    if (!kind && !stream.match(/^[\w-]+/)) stream.next();
    return kind ?? null;
  },
});
