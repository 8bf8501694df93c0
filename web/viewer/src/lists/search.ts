import type { Answer, Input } from "@playhead/client";
import { call } from "../api";
import { instant } from "../ui/useFilters";

export const FILTERS = [
  "text",
  "state",
  "signals",
  "url",
  "status",
  "tags",
  "errorGroup",
  "subject",
  "from",
  "to",
] as const;

export type FilterName = (typeof FILTERS)[number];

export const SIGNALS = {
  error: "Errors",
  request_error: "Failed requests",
  rage_click: "Rage clicks",
  dead_click: "Dead clicks",
  error_click: "Error clicks",
  poor_vital: "Poor Web Vitals",
};

export type Found = Answer<"recordings.search">;

export function commaSeparated(text: string): string[] {
  return text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);
}

function tagsOf(text: string): Record<string, string> {
  const pairs = commaSeparated(text).map((tag) => {
    const equals = tag.indexOf("=");
    if (equals < 1) throw new Error(`The tag "${tag}" must be like release=4.2.`);
    return [tag.slice(0, equals).trim(), tag.slice(equals + 1).trim()];
  });
  return Object.fromEntries(pairs);
}

function conditions({
  signals,
  tags,
  subject,
  from,
  to,
  ...plain
}: Record<FilterName, string>): Input<"recordings.search"> {
  const all = {
    ...plain,
    subjectId: subject,
    signals: signals && commaSeparated(signals),
    tags: tags && tagsOf(tags),
    from: instant(from),
    to: instant(to),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}

interface Place {
  projectId: string;
  after: string | null;
  limit: number;
}

/** Goes on past empty pages, which only mean that the server ran out of time. */
export async function search(filters: Record<FilterName, string>, place: Place, signal: AbortSignal): Promise<Found> {
  const found = await call("recordings.search", { ...conditions(filters), ...place }, { signal });
  if (found.items.length > 0 || found.nextAfter === null) return found;
  return search(filters, { ...place, after: found.nextAfter }, signal);
}
