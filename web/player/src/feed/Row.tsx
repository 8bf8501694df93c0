import { type ReactNode, memo } from "react";
import { Evidence } from "../Evidence";
import { useViewing } from "../hooks";
import { lenderOf } from "../model/borrowed";
import { formatTime, shortUrl } from "../model/format";
import { TAB_NAMES, summaryOf } from "../model/summary";
import type { Entry } from "../model/timeline";
import "./Row.css";

interface Props {
  entry: Entry;
  untilMs: number;
  /** In relation to the playhead. */
  place: "past" | "latest" | "future";
  isTagged: boolean;
  isOpen: boolean;
  isTabStop: boolean;
  children: ReactNode;
}

export const Row = memo(function Row({
  entry,
  untilMs,
  place,
  isTagged,
  isOpen,
  isTabStop,
  children,
}: Props): ReactNode {
  const viewing = useViewing();
  const { title, text, status, measure, tone } = summaryOf(entry, untilMs);
  const tabName = viewing.tabNames.get(lenderOf(viewing.recording.events[entry.seq])?.tabId);
  const namesAddress = entry.channel === "network" || entry.channel === "performance";
  return (
    <li>
      <button
        type="button"
        className="feed-row"
        data-channel={entry.channel}
        data-place={place}
        data-tone={tone}
        aria-current={isOpen}
        tabIndex={isTabStop ? 0 : -1}
        onClick={() => viewing.open(entry.seq)}
        onKeyDown={(event) => event.key === "Escape" && viewing.close()}
      >
        <span className="feed-row-time">{formatTime(entry.atMs)}</span>{" "}
        {viewing.tabNames.size > 0 && <span className="feed-row-tab">{tabName}</span>}{" "}
        {isTagged && (
          <span className="feed-row-tag">
            <span className="player-dot" data-kind={entry.channel} />
            {TAB_NAMES[entry.channel]}
          </span>
        )}{" "}
        <span className="feed-row-title player-line">{title}</span>{" "}
        <span className="feed-row-text player-line">
          <Evidence text={namesAddress ? shortUrl(text, viewing.recording.url) : text} />
        </span>{" "}
        {status && <span className="feed-row-status">{status}</span>}{" "}
        {(status ?? measure) && <span className="feed-row-measure">{measure}</span>}
        {children}
      </button>
    </li>
  );
});
