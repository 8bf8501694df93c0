// JSON of any shape, and JSON within its strings: which values their keys name as secrets.

import { cut, isFields, parseJson } from "../json";
import { MAX_KEY_CHARS, MAX_STRING_CHARS } from "../limits";
import { amongMessages, classOfMember, isGuess } from "../names/class";
import { classify, holdsMessages } from "../names/classify";
import type { Class } from "../names/vocabulary";
import type { TextMasking } from "./text";

/** How deep JSON in a string in JSON is opened. What lies deeper is read as text. */
const MOST_LAYERS = 10;
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.e+-]*|[[\]{}]/gi;
/** A number with fewer digits does not echo. */
const FEWEST_DIGITS = 6;

/** What the keys around a value say of it. */
interface Context {
  of?: Class;
  /** The key of the value, or of the array that it is in. */
  key?: string;
  isAmongMessages?: boolean;
  layers: number;
}

/** A copy without its secrets, and with its keys and strings cut to size. */
export function maskData(value: unknown, mask: TextMasking, key?: string): unknown {
  return masked(value, mask, key === undefined ? { layers: 0 } : enter({ layers: 0 }, key));
}

function masked(value: unknown, mask: TextMasking, context: Context): unknown {
  if (typeof value === "string") return cut(maskString(cut(value, MAX_STRING_CHARS), mask, context), MAX_STRING_CHARS);
  if (typeof value === "number") return maskNumber(String(value), mask, context) ?? value;
  if (Array.isArray(value)) return value.map((item) => masked(item, mask, context));
  if (!isFields(value)) return value ?? null;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      cut(mask.code(key), MAX_KEY_CHARS),
      masked(field, mask, enter(context, key)),
    ]),
  );
}

function enter(parent: Context, key: string): Context {
  const own = classify(key, "key");
  const inherited = parent.of && (!own || isGuess(own)) ? classOfMember(parent.of, key) : undefined;
  const of = inherited ?? own;
  const isAmongMessages = parent.isAmongMessages || (parent.key !== undefined && holdsMessages(parent.key));
  return { of: of && isAmongMessages ? amongMessages(of) : of, key, isAmongMessages, layers: parent.layers };
}

function maskString(text: string, mask: TextMasking, { of, layers }: Context): string {
  const isJson = layers < MOST_LAYERS && /^\s*[[{]/.test(text) && parseJson(text) !== undefined;
  return isJson ? maskJsonText(text, mask, { of, layers: layers + 1 }) : mask.valueOrAddress(text, of);
}

/** Gives nothing for a number that stays. The event's own numbers, such as times and sizes, are no echoes. */
function maskNumber(digits: string, mask: TextMasking, { of, key, layers }: Context): string | undefined {
  const mayEcho = digits.length >= FEWEST_DIGITS && (layers > 0 || key === "args") && /^\d+$/.test(digits);
  const result = of || mayEcho ? mask.value(digits, of) : digits;
  return result === digits ? undefined : result;
}

/** Token by token, so that all else keeps its spelling: parsing would round a long id. `json` is valid. */
function maskJsonText(json: string, mask: TextMasking, outer: Context): string {
  const parents: Context[] = [];
  let context = outer;
  return json.replace(JSON_TOKEN, (token, quoted: string | undefined, colon: string | undefined) => {
    if (quoted === undefined) {
      if (token === "{" || token === "[") parents.push(context);
      else if (token === "}" || token === "]") context = parents.pop() ?? outer;
      else return JSON.stringify(maskNumber(token, mask, context)) ?? token;
      return token;
    }
    const text = JSON.parse(quoted) as string;
    if (colon) context = enter(parents.at(-1) ?? outer, text);
    const result = colon ? mask.code(text) : maskString(text, mask, context);
    return result === text ? token : JSON.stringify(result) + (colon ?? "");
  });
}
