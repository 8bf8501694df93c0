import { brokenBound, cut, isFields, parseJson } from "../json";
import { DEFAULT_LIMITS, MAX_KEY_CHARS, MAX_STRING_CHARS } from "../limits";
import { isSecretKey } from "./names";
import { maskSecrets, maskString, REDACTED } from "./text";

/** A copy of a diagnostic's data without its secrets, and with its keys and strings cut to size. */
export function maskData(value: unknown): unknown {
  if (typeof value === "string") return cut(maskJsonOrText(value), MAX_STRING_CHARS);
  if (Array.isArray(value)) return value.map(maskData);
  if (!isFields(value)) return value ?? null;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      cut(maskSecrets(key), MAX_KEY_CHARS),
      isSecretKey(key) && field !== null ? REDACTED : maskData(field),
    ]),
  );
}

/** JSON without secrets keeps its own spelling. */
export function maskJsonOrText(text: string): string {
  const parsed = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (parsed === undefined || brokenBound(parsed, Infinity, DEFAULT_LIMITS.maxDepth)) return maskString(text);
  const masked = JSON.stringify(maskData(parsed));
  return masked === JSON.stringify(parsed) ? text : masked;
}
