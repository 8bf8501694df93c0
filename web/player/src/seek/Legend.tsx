import type { ReactNode } from "react";
import { useClock } from "../hooks";
import { KINDS, KIND_NAMES } from "../model/markers";
import "./Legend.css";

export function Legend({
  hasPoints,
  hasRun,
  hasBlanks,
  hasIdle,
}: Partial<Record<"hasPoints" | "hasRun" | "hasBlanks" | "hasIdle", boolean>>): ReactNode {
  const skipsIdle = useClock((state) => state.skipsIdle);
  return (
    <ul className="legend muted" aria-label="Legend">
      {KINDS.filter((kind) => (kind !== "point" || hasPoints) && (kind !== "run" || hasRun)).map((kind) => (
        <li key={kind}>
          <span className="player-dot" data-kind={kind} />
          {KIND_NAMES[kind]}
        </li>
      ))}
      {hasBlanks && (
        <li>
          <span className="seek-blank" />
          No picture
        </li>
      )}
      {(hasIdle || skipsIdle) && (
        <li>
          <span className="seek-idle" />
          Idle
        </li>
      )}
    </ul>
  );
}
