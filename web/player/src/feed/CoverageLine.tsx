import type { Coverage, RedactionReport } from "@playhead/recording";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useViewing } from "../hooks";
import { coverageFor, coverageTone } from "../model/coverage";
import { formatCount } from "../model/format";
import { redactionCount } from "../model/redaction";
import type { Tab } from "../model/timeline";
import "./CoverageLine.css";

function CoverageBadge({ entry }: { entry: Coverage }): ReactNode {
  return (
    <span className={`badge ${coverageTone(entry)}`} title={entry.detail}>
      {entry.channel}: {entry.status}
    </span>
  );
}

export function CoverageList({ entries }: { entries: Coverage[] }): ReactNode {
  return (
    <ul className="coverage-list">
      {entries.map((entry, index) => (
        <li key={index}>
          <CoverageBadge entry={entry} /> {entry.detail}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  tab: Tab;
  redactions: RedactionReport | undefined;
  onReport: () => void;
}

export function CoverageLine({ tab, redactions, onReport }: Props): ReactNode {
  const entries = coverageFor(tab, useViewing().recording.coverage);
  return (
    <div className="coverage">
      <details>
        <summary className={tab === "everything" ? undefined : "player-line"}>
          Coverage{" "}
          {entries.map((entry, index) => (
            <span key={index}>
              <CoverageBadge entry={entry} />{" "}
            </span>
          ))}
          {tab !== "everything" && entries.map((entry) => entry.detail).join(" ")}
        </summary>
        <div tabIndex={0} role="group" aria-label="Coverage">
          <CoverageList entries={entries} />
        </div>
      </details>
      <button type="button" className="button quiet" title="Open the redaction report" onClick={onReport}>
        <ShieldCheck />
        {redactions ? formatCount(redactionCount(redactions), "redaction") : "No redaction report"}
      </button>
    </div>
  );
}
