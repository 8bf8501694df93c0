// What a value looks like, for the places where its name does not decide. The server's `shapes.rs` is the model.

import { COMMON_WORDS, MESSAGE_WORDS } from "./vocabulary";

const KEYWORD = /^(true|false|null|nil|none|undefined|nan|include|omit|same-origin|\[object object\]|%[sdoc])$/i;
const MARKER = String.raw`\[(?:redacted|omitted|filtered|[a-z\d-]{1,70}[#%]\d{1,9})\]`;
const ANY_MARKER = new RegExp(MARKER, "i");
const FIRST_MARKER = new RegExp(`^${MARKER}`, "i");

const count = (value: string, pattern: RegExp): number => value.match(pattern)?.length ?? 0;

export const digitCount = (value: string): number => count(value, /\d/g);
export const isUuid = (value: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
export const isCommonWord = (value: string): boolean => value.length <= 20 && COMMON_WORDS.has(value.toLowerCase());

/** The length of the marker that the text starts with, such as `[redacted]`, or 0. */
export function markerLength(text: string): number {
  return FIRST_MARKER.exec(text)?.[0].length ?? 0;
}

/** Whether nothing is left to remove: the value is empty, a keyword, or was masked before. */
export function isPlaceholder(value: string): boolean {
  const trimmed = value.trim();
  return /^[*•●\s]*$/.test(trimmed) || KEYWORD.test(trimmed) || markerLength(trimmed) === trimmed.length;
}

/** Whether a part of the value was masked before, so that its shape is no longer its own. */
export function holdsPlaceholder(value: string): boolean {
  return value.includes("***") || ANY_MARKER.test(value);
}

/** Whether it reads as drawn at random, which slugs, paths, words and numbers do not. */
export function isOpaque(value: string): boolean {
  if (value.length < 12 || /^\/|:\/\/|[^\w.~+/=%:|!-]/.test(value)) return false;
  const digitChanges = count(value, /[a-z](?=\d)|\d(?=[a-z])/gi);
  if (digitChanges >= 4) return true;
  // Words in camel case are longer than the runs that chance gives.
  return count(value, /[a-z][A-Z]/g) + digitChanges >= 4 && count(value, /[a-z]/g) < 3 * count(value, /[a-z]+/g);
}

/** Whether it could be a secret that a person chose or a server issued, and is no word or name in code. */
export function looksSecret(value: string): boolean {
  if (value.length < 4 || /\s|:\/\//.test(value) || holdsPlaceholder(value)) return false;
  const hasSymbol = /.[!@#$%^&*+=~]/.test(value) && /[a-z]/i.test(value);
  return /\d/.test(value) || hasSymbol || /^([a-z]{16,}|[A-Z]{16,})$/.test(value) || isOpaque(value);
}

/** Whether it reads as a label or a validation message. */
export function isMessage(value: string): boolean {
  return value.includes(" ") && value.split(/[^\p{L}\p{N}]/u).some((word) => MESSAGE_WORDS.has(word.toLowerCase()));
}

/** Numbers and codes, as opposed to text that has a digit in it. */
export function isMostlyDigits(value: string): boolean {
  return !value.includes("://") && !isUuid(value) && count(value, /[a-z]/g) <= digitCount(value) + 4;
}

/** Its words that start with a capital, if it has no others but initials, titles and particles such as "van". */
export function partsOfName(name: string): string[] {
  const words = name.trim().split(/,? +/);
  const parts = words.filter((word) => /^[\p{Lu}\p{Lo}][\p{L}\p{M}'’-]+$/u.test(word));
  return parts.length <= 5 && words.every((word) => /^\D{1,3}$/.test(word) || parts.includes(word)) ? parts : [];
}
