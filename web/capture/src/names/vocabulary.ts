// The JSON file is a link to the server's. A build that copies `web/` alone follows the link, and so has the words too.
import file from "./vocabulary.json";

/** The rules of the server that a name can stand for. */
export const RULES = [
  "password",
  "token",
  "cookie",
  "private-key",
  "one-time-code",
  "hidden-field",
  "card",
  "card-detail",
  "iban",
  "email",
  "phone",
  "government-id",
  "name",
  "address",
  "birth-date",
  "financial",
  "medical",
] as const;

export type Rule = (typeof RULES)[number];

/** A field that is called just "name" may hold that of a project or a product. */
export type FieldRule = Rule | "bare-name";

/** What a name makes of its value, and `when`: what the value must look like for that to count. */
export interface Class {
  rule: Rule;
  when: string;
  /** Of digits. */
  least?: number;
}

export type Meaning = { kind: "name" | "parameter"; of: Class } | { kind: "harmless" | "filler" | "descriptor" };

type Group = { rule: string; when: string; least?: number; phrases: string[] };

const wordsIn = (lines: string[]): string[] => lines.flatMap((line) => line.split(" "));

function classesIn(groups: Group[]): [string, Class][] {
  return groups.flatMap(({ phrases, rule, when, least }) =>
    wordsIn(phrases).map((phrase): [string, Class] => [phrase, { rule: rule as Rule, when, least }]),
  );
}

export const MEANINGS: ReadonlyMap<string, Meaning> = new Map<string, Meaning>([
  ...classesIn(file.names).map(([phrase, of]) => [phrase, { kind: "name", of }] as const),
  ...classesIn(file.parameters).map(([phrase, of]) => [phrase, { kind: "parameter", of }] as const),
  ...wordsIn(file.harmless).map((phrase) => [phrase, { kind: "harmless" }] as const),
  ...wordsIn(file.fillers).map((phrase) => [phrase, { kind: "filler" }] as const),
  ...wordsIn(file.descriptors).map((phrase) => [phrase, { kind: "descriptor" }] as const),
]);

export const UNSPACED = classesIn(file.unspaced);
export const SUFFIXES = wordsIn(file.suffixes);
export const ANYWHERE = new Set(wordsIn(file.anywhere));
export const MESSAGE_STARTS = new Set(wordsIn(file.messageStarts));
export const PEOPLE = new Set(wordsIn(file.people));
export const BARE_NAMES = new Set(wordsIn(file.bareNames));
export const IDENTIFIERS = new Set(wordsIn(file.identifiers));
export const COMMON_WORDS = new Set(wordsIn(file.commonWords));
export const MESSAGE_WORDS = new Set(wordsIn(file.messageWords));

/** Whether the value grants access, as opposed to describing a person. */
export function isCredential(rule: FieldRule): boolean {
  return ["password", "token", "cookie", "private-key", "hidden-field"].includes(rule);
}

/** Whether capture masks such a value whatever the privacy options are. The rest is left to the server. */
export function isAlwaysMasked(rule: FieldRule | undefined): boolean {
  return rule !== undefined && (isCredential(rule) || ["one-time-code", "card", "card-detail"].includes(rule));
}
