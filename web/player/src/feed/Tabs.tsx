import type { ReactNode } from "react";
import { moveFocus } from "../focus";
import { formatCount } from "../model/format";
import { TAB_NAMES } from "../model/summary";
import { TABS, type Tab } from "../model/timeline";
import "./Tabs.css";

interface Props {
  panelId: string;
  tab: Tab;
  hasRun: boolean;
  countOf: (tab: Tab) => number;
  onChange: (tab: Tab) => void;
}

export function Tabs({ panelId, tab: chosen, hasRun, countOf, onChange }: Props): ReactNode {
  return (
    <div
      className="feed-tabs"
      role="tablist"
      aria-label="Channels"
      onKeyDown={(event) => moveFocus(event, "button", "across")?.click()}
    >
      {TABS.filter((tab) => tab !== "run" || hasRun).map((tab) => (
        <button
          key={tab}
          id={`${panelId}-${tab}`}
          type="button"
          role="tab"
          aria-selected={tab === chosen}
          aria-controls={panelId}
          tabIndex={tab === chosen ? 0 : -1}
          onClick={() => tab !== chosen && onChange(tab)}
        >
          {TAB_NAMES[tab]} {tab !== "environment" && <span>{formatCount(countOf(tab))}</span>}
        </button>
      ))}
    </div>
  );
}
