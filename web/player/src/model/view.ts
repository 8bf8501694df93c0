import { matchTime, patternOf } from "./search";
import type { Entry, Tab } from "./timeline";

/** How the feed is set. */
export interface View {
  tab: Tab;
  query: string;
  scope: "playhead" | "all";
  /** The row that is kept in sight: the playhead's, the open event's, or the one at an index. */
  anchor: "playhead" | "selection" | number;
}

export const FIRST_VIEW: View = { tab: "everything", query: "", scope: "all", anchor: "playhead" };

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
