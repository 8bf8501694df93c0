import type { ReactNode } from "react";
import { useClock } from "../hooks";
import { formatTime } from "../model/format";
import type { Plan } from "../model/session/plan";
import { spanCovered } from "../model/session/window";

/** Says which part of the session the feed has, so that it is not taken for the whole. */
export function FeedReach({ plan, ids }: { plan: Plan; ids: ReadonlySet<string> }): ReactNode {
  const text = useClock(({ atMs }) => {
    const span = spanCovered(plan, ids, atMs);
    if (!span) return "Some events at the playhead have not been read, and are missing from this list.";
    const [from, to] = [formatTime(span.fromMs), formatTime(span.toMs)];
    return `The list, its search and the markers cover ${from} to ${to}. They move with the playhead.`;
  });
  return <p className="session-reach muted">{text}</p>;
}
