import type { ReactNode } from "react";
import { counted, exactTime } from "../ui";

export interface Steps {
  trendFrom: string;
  trendStepMs: number;
}

/** The bars of each trend are scaled to its own highest. */
export function Trend({ counts, trendFrom, trendStepMs }: Steps & { counts: number[] }): ReactNode {
  const highest = Math.max(1, ...counts);
  const startOf = (step: number): string => exactTime(new Date(Date.parse(trendFrom) + step * trendStepMs).toJSON());
  return (
    <div className="error-trend" role="img" aria-label={`In equal steps since ${startOf(0)}: ${counts.join(", ")}`}>
      {counts.map((count, step) => (
        <span key={step} title={`${counted(count, "time")} from ${startOf(step)} to ${startOf(step + 1)}`}>
          {count > 0 && <i style={{ height: `${(100 * count) / highest}%` }} />}
        </span>
      ))}
    </div>
  );
}
