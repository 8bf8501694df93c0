import { matchTime, patternOf } from "./search";
import { countWhile } from "./sorted";
import type { Entry, Lists, Tab } from "./timeline";

/** How the feed is set. */
export interface View {
  tab: Tab;
  query: string;
  scope: "playhead" | "all";
  /** The row that is kept in sight: the playhead's, the open event's, or the one at an index. */
  anchor: "playhead" | "selection" | number;
}

export const FIRST_VIEW: View = { tab: "everything", query: "", scope: "all", anchor: "playhead" };

/** Keeps the same row in sight when rows come and go before it, as they do in a session. */
export function relisted(view: View, former: Lists, lists: Lists): View {
  const row = typeof view.anchor === "number" && !view.query.trim() ? former[view.tab][view.anchor] : undefined;
  return row ? { ...view, anchor: countWhile(lists[view.tab], ({ atMs }) => atMs < row.atMs) } : view;
}

/** Changes only what would hide the entry, with the playhead at `atMs`. */
export function revealing(view: View, entry: Entry | undefined, atMs: number): View {
  if (!entry) return view.tab === "environment" ? { ...view, tab: "everything" } : view;
  const pattern = patternOf(view.query);
  const sinceMs = pattern ? matchTime(entry, pattern) : 0;
  const isFound = sinceMs !== undefined && (view.scope === "all" || sinceMs <= atMs);
  return {
    ...view,
    tab: view.tab === "everything" ? view.tab : entry.channel,
    query: isFound ? view.query : "",
    anchor: view.anchor === "playhead" ? view.anchor : "selection",
  };
}
