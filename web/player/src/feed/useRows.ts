import { useMemo } from "react";
import { useClock, useSliced } from "../hooks";
import { listsOfHits, patternOf, search } from "../model/search";
import { countUntil, lastUntil } from "../model/sorted";
import { type Lists, type Tab, type Timeline } from "../model/timeline";
import type { View } from "../model/view";

export interface Rows {
  lists: Lists;
  /** How many of a list's first entries may be shown. */
  countOf(tab: Tab): number;
  /** The playhead, as far as the feed can tell it. */
  nowMs: number;
  /** Nothing after it may be shown. */
  untilMs: number;
  isSearching: boolean;
}

/** Between events, the playing feed is drawn again this often. */
const REDRAW_MS = 250;

export function useRows(timeline: Timeline, { query, scope }: View): Rows {
  const nowMs = useClock(({ atMs, playing }) =>
    playing ? Math.max(atMs - (atMs % REDRAW_MS), lastUntil(timeline.marks, atMs)?.atMs ?? 0) : atMs,
  );
  const untilMs = scope === "playhead" ? nowMs : Infinity;
  const start = useMemo(() => {
    const pattern = patternOf(query);
    return pattern && (() => search(timeline.lists.everything, pattern));
  }, [timeline, query]);
  const [hits, isCurrent] = useSliced(start);
  const lists = useMemo(
    () => (start ? listsOfHits(hits ?? [], untilMs) : timeline.lists),
    [timeline, start, hits, untilMs],
  );
  const countOf = (tab: Tab): number => countUntil(lists[tab], untilMs);
  return { lists, countOf, nowMs, untilMs, isSearching: start !== undefined && !isCurrent };
}
