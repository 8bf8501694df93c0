import { type ReactNode, useLayoutEffect, useRef } from "react";
import { moveFocus } from "../focus";
import { useViewing } from "../hooks";
import { waterfallSpan } from "../model/paging";
import { lastNewsMs } from "../model/requests";
import type { Entry, Tab } from "../model/timeline";
import type { Selection } from "../model/viewing";
import { Row } from "./Row";
import { Waterfall, WaterfallHead } from "./Waterfall";
import "./RowList.css";

interface Props {
  tab: Tab;
  /** One page. */
  entries: Entry[];
  /** How many of them the playhead has passed. */
  reached: number;
  /** The index of the one to keep in sight. */
  anchor: number;
  selection: Selection | undefined;
  openSeq: number | undefined;
  untilMs: number;
  onScrollAway: () => void;
}

/** Not `scrollIntoView`, which would scroll the page too. */
function bringIntoSight(list: HTMLElement, row: HTMLElement): void {
  const top = row.offsetTop - list.scrollTop;
  if (top >= 0 && top + row.offsetHeight <= list.clientHeight) return;
  list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}

export function RowList({
  tab,
  entries,
  reached,
  selection,
  openSeq,
  untilMs,
  onScrollAway,
  ...props
}: Props): ReactNode {
  const { clock, tabNames } = useViewing();
  const list = useRef<HTMLOListElement>(null);
  const anchor = Math.min(props.anchor, entries.length - 1);
  const anchorSeq = entries[anchor]?.seq;
  // A new selection is brought back into sight even if it is the same row.
  const chosen = anchorSeq === openSeq ? selection : undefined;
  useLayoutEffect(() => {
    const row = list.current?.children[anchor];
    if (list.current && row instanceof HTMLElement) bringIntoSight(list.current, row);
  }, [anchor, anchorSeq, tab, chosen]);

  const shownMs = Math.min(untilMs, clock.durationMs);
  const span = tab === "network" ? waterfallSpan(entries, shownMs) : undefined;
  return (
    <div className="rows" data-tab={tab}>
      {span && <WaterfallHead span={span} namesTabs={tabNames.size > 0} />}
      <ol
        ref={list}
        aria-label="Events"
        onKeyDown={(event) => moveFocus(event, "button", "down")}
        onWheel={onScrollAway}
        onTouchMove={onScrollAway}
      >
        {entries.map((entry, index) => (
          <Row
            key={entry.seq}
            entry={entry}
            // A row that has nothing more to learn is not drawn again as the playhead moves.
            untilMs={
              entry.exchange
                ? Math.min(untilMs, lastNewsMs(entry.exchange))
                : untilMs === Infinity
                  ? untilMs
                  : entry.atMs
            }
            place={index >= reached ? "future" : index === reached - 1 ? "latest" : "past"}
            isTagged={tab === "everything"}
            isOpen={entry.seq === openSeq}
            isTabStop={index === anchor}
          >
            {span && entry.exchange && <Waterfall exchange={entry.exchange} span={span} untilMs={shownMs} />}
          </Row>
        ))}
      </ol>
    </div>
  );
}
