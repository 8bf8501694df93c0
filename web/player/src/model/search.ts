import { fieldsOf, isObject } from "./json";
import { summaryOf } from "./summary";
import { type Entry, type Lists, addEntry, emptyLists } from "./timeline";
import { type Work, visitEach } from "./work";

/** An entry that holds the text, and from when on it does. */
export interface Hit {
  entry: Entry;
  sinceMs: number;
}

export function patternOf(query: string): RegExp | undefined {
  const text = query.trim();
  return text ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i") : undefined;
}

/** The names of an event's own fields are not searched: every finished request has an `error`. */
function holds(value: unknown, pattern: RegExp, readsNames: boolean = false): boolean {
  if (Array.isArray(value)) return value.some((item) => holds(item, pattern, readsNames));
  if (!isObject(value)) return value !== null && value !== undefined && pattern.test(String(value));
  return Object.keys(value).some(
    (name) =>
      (readsNames && pattern.test(name)) ||
      holds(value[name], pattern, readsNames || name.endsWith("Headers") || name === "properties"),
  );
}

export function matchTime(entry: Entry, pattern: RegExp): number | undefined {
  const { title, text } = summaryOf(entry, entry.atMs);
  if (pattern.test(`${title} ${text}`)) return entry.atMs;
  const timeIn = (events: Pick<Entry, "atMs" | "data">[]): number =>
    events.find(({ data }) => holds(data, pattern))?.atMs ?? Infinity;
  const sinceMs = Math.min(timeIn(entry.exchange?.phases ?? [entry]), timeIn(entry.exchange?.messages ?? []));
  if (sinceMs !== Infinity) return sinceMs;
  const redirect = entry.exchange?.redirectedTo?.phases[0];
  return holds(fieldsOf(redirect?.data).redirectResponse, pattern) ? redirect?.atMs : undefined;
}

export function* search(entries: Entry[], pattern: RegExp): Work<Hit[]> {
  const hits: Hit[] = [];
  yield* visitEach(entries, (entry) => {
    const sinceMs = matchTime(entry, pattern);
    if (sinceMs !== undefined) hits.push({ entry, sinceMs });
  });
  return hits;
}

export function listsOfHits(hits: Hit[], untilMs: number): Lists {
  const lists = emptyLists();
  for (const { entry, sinceMs } of hits) {
    if (entry.atMs > untilMs) break;
    if (sinceMs <= untilMs) addEntry(lists, entry);
  }
  return lists;
}
