import type { RedactionReport } from "@playhead/recording";
import { type ReactNode, useId, useState } from "react";
import { Details } from "../details/Details";
import { EnvironmentPanel } from "../details/EnvironmentPanel";
import { useClock, useStore, useViewing } from "../hooks";
import { nameOfEvent } from "../model/borrowed";
import { pageAround } from "../model/paging";
import { countUntil, countWhile } from "../model/sorted";
import type { Timeline } from "../model/timeline";
import { FIRST_VIEW, type View, relisted, revealing } from "../model/view";
import type { Selection } from "../model/viewing";
import { CoverageLine } from "./CoverageLine";
import { FeedTools } from "./FeedTools";
import { RowList } from "./RowList";
import { Tabs } from "./Tabs";
import { type Rows, useRows } from "./useRows";
import "./Feed.css";

function emptyText({ query, scope, tab }: View, { isSearching }: Rows): string {
  if (isSearching) return "Searching…";
  const [what, when] = [tab === "everything" ? "event" : `${tab} event`, scope === "all" ? "" : " up to the playhead"];
  if (query.trim()) return `No captured ${what}${when} matches the search.`;
  return `No ${what} was captured${when}. That is no proof that there was none: see the coverage above.`;
}

export function Feed({ timeline, redactions }: { timeline: Timeline; redactions?: RedactionReport }): ReactNode {
  const viewing = useViewing();
  const panelId = useId();
  const [view, setView] = useState(FIRST_VIEW);
  const change = (settings: Partial<View>): void => setView({ ...view, ...settings });
  const selection = useStore(viewing, (state) => state.selection);
  const entry = selection && timeline.entryOf(selection.seq);
  const [revealed, setRevealed] = useState<Selection>();
  if (selection !== revealed) {
    setRevealed(selection);
    if (selection && !selection.isRenumbered) setView(revealing(view, entry, selection.atMs));
  }
  const [listed, setListed] = useState(timeline);
  if (timeline !== listed) {
    setListed(timeline);
    setView((view) => relisted(view, listed.lists, timeline.lists));
  }

  const rows = useRows(timeline, view);
  const [list, count] = [rows.lists[view.tab], rows.countOf(view.tab)];
  const isOnSelection = useClock(({ atMs }) => atMs === selection?.atMs);
  const placeOfEntry = entry ? countWhile(list, ({ seq }) => seq < entry.seq) : -1;
  const selected = list[placeOfEntry] === entry ? placeOfEntry : -1;
  const reached = countUntil(list, rows.nowMs);
  const holdsSelection = selected >= 0 && (isOnSelection || view.anchor === "selection");
  const anchor = typeof view.anchor === "number" ? view.anchor : holdsSelection ? selected : reached - 1;
  const page = pageAround(anchor, count);
  /** An index means nothing in another list. */
  const relist = (settings: Partial<View>): void =>
    change({ ...settings, anchor: view.anchor === "playhead" ? view.anchor : 0 });

  return (
    <>
      <div className="feed-head">
        <Tabs
          panelId={panelId}
          tab={view.tab}
          hasRun={timeline.lists.run.length > 0}
          countOf={rows.countOf}
          onChange={(tab) => relist({ tab })}
        />
        <FeedTools view={view} page={page} anchor={anchor} onChange={change} onSearch={(query) => relist({ query })} />
      </div>
      <div className="feed-panel" id={panelId} role="tabpanel" aria-labelledby={`${panelId}-${view.tab}`}>
        {view.tab === "environment" ? (
          <EnvironmentPanel redactions={redactions} query={view.query} />
        ) : (
          <>
            <CoverageLine tab={view.tab} redactions={redactions} onReport={() => relist({ tab: "environment" })} />
            <div className="feed-body" aria-busy={rows.isSearching}>
              {count > 0 ? (
                <RowList
                  tab={view.tab}
                  entries={list.slice(page.from, page.to)}
                  reached={reached - page.from}
                  anchor={Math.max(anchor - page.from, 0)}
                  selection={selection}
                  openSeq={entry?.seq}
                  untilMs={rows.untilMs}
                  onScrollAway={() => viewing.clock.state.playing && change({ anchor })}
                />
              ) : (
                <p className="player-empty muted">{emptyText(view, rows)}</p>
              )}
              {selection && selection.atMs <= rows.untilMs && (
                <Details
                  // A session numbers its events anew as it reads on, and the open one keeps its state.
                  key={JSON.stringify(nameOfEvent(viewing.recording, selection.seq))}
                  seq={selection.seq}
                  entry={entry}
                  untilMs={rows.untilMs}
                />
              )}
            </div>
          </>
        )}
      </div>
    </>
  );
}
