import { cut } from "@playhead/capture/parts";
import { warn } from "./guard";

// The server refuses a segment that exceeds these.
const MAX_SUBJECT_CHARS = 200;
const MAX_TAGS = 50;
const MAX_TAG_NAME_CHARS = 200;
const MAX_TAG_VALUE_CHARS = 500;

/** An id that is too long is not cut, since it could then be another person's. */
export function checkedSubject(given: unknown): string | null {
  if (given === null) return null;
  const subjectId = typeof given === "string" || typeof given === "number" ? String(given) : "";
  if (subjectId && subjectId.length <= MAX_SUBJECT_CHARS) return subjectId;
  warn(`identify takes 1 to ${MAX_SUBJECT_CHARS} characters, so this visitor is anonymous`);
  return null;
}

export function addTags(tags: Map<string, string>, given: Record<string, unknown>): void {
  for (const [whole, value] of Object.entries(given)) {
    const name = cut(whole, MAX_TAG_NAME_CHARS);
    if (!name || value === undefined || value === null) tags.delete(name);
    else if (tags.size < MAX_TAGS || tags.has(name)) tags.set(name, cut(String(value), MAX_TAG_VALUE_CHARS));
    else warn(`a session has at most ${MAX_TAGS} tags`);
  }
}
