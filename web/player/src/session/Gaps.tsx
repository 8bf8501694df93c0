import type { ReactNode } from "react";
import { formatCount } from "../model/format";
import type { Lane } from "../model/session/plan";

const MOST_LISTED = 200;
const EFFECT = "Their events are missing, and the page may be wrong until its next snapshot.";

export function Gaps({ lanes }: { lanes: Lane[] }): ReactNode {
  const gaps = lanes.flatMap((lane) => lane.gaps).sort((left, right) => left.fromMs - right.fromMs);
  if (gaps.length === 0) return null;
  if (gaps.length === 1) {
    return (
      <p className="session-gaps notice warning">
        {gaps[0]?.detail} {EFFECT}
      </p>
    );
  }
  return (
    <details className="session-gaps notice warning">
      <summary>
        Segments never arrived in {formatCount(gaps.length, "place")}. {EFFECT}
      </summary>
      <ul tabIndex={0} aria-label="Gaps">
        {gaps.slice(0, MOST_LISTED).map(({ detail }, index) => (
          <li key={index}>{detail}</li>
        ))}
        {gaps.length > MOST_LISTED && <li>And {formatCount(gaps.length - MOST_LISTED)} more.</li>}
      </ul>
    </details>
  );
}
