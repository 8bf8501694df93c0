import { LocateFixed } from "lucide-react";
import type { ReactNode } from "react";
import { Choice } from "../Choice";
import type { Page } from "../model/paging";
import type { View } from "../model/view";
import { Paging } from "../Paging";

const LONGEST_QUERY = 500;
const SCOPES = [
  { value: "playhead", name: "At playhead" },
  { value: "all", name: "All events" },
] as const;
const NO_ROWS: Page = { from: 0, to: 0, count: 0 };

interface Props {
  view: View;
  page: Page;
  /** The index of the row in sight. */
  anchor: number;
  onChange: (settings: Partial<View>) => void;
  onSearch: (query: string) => void;
}

export function FeedTools({ view, page, anchor, onChange, onSearch }: Props): ReactNode {
  const follows = view.anchor === "playhead";
  return (
    <div className="feed-tools">
      <input
        type="search"
        className="field"
        aria-label="Search events"
        placeholder="Search"
        maxLength={LONGEST_QUERY}
        value={view.query}
        onChange={(event) => onSearch(event.target.value)}
      />
      <Choice label="Events shown" options={SCOPES} value={view.scope} onChange={(scope) => onChange({ scope })} />
      <button
        type="button"
        className="button quiet"
        title="Keep the playhead's event in sight"
        aria-pressed={follows}
        onClick={() => onChange({ anchor: follows ? anchor : "playhead" })}
      >
        <LocateFixed />
        Follow
      </button>
      <Paging page={view.tab === "environment" ? NO_ROWS : page} onTurn={(index) => onChange({ anchor: index })} />
    </div>
  );
}
