// Chrome's performance trace, without the arguments of its events, which hold addresses and page text.

import type { CDPSession } from "playwright-core";
import { inTime } from "../browser/inPage";

const SHORTEST_MICROSECONDS = 1000;
const MOST_EVENTS = 10_000;

type Event = Record<"name" | "cat" | "ph", string> & Record<"ts" | "dur" | "pid" | "tid", number>;

/** Gives a function that ends it. Of a long run, it keeps the longest tasks. */
export async function startProfile(cdp: CDPSession): Promise<() => Promise<Event[]>> {
  let events: Event[] = [];
  cdp.on("Tracing.dataCollected", ({ value }) => {
    const long = (value as unknown as Event[]).filter(({ ph, dur }) => ph === "X" && dur >= SHORTEST_MICROSECONDS);
    events = [...events, ...long].sort((one, other) => other.dur - one.dur).slice(0, MOST_EVENTS);
  });
  await cdp.send("Tracing.start", {
    transferMode: "ReportEvents",
    traceConfig: { includedCategories: ["devtools.timeline"], excludedCategories: ["*"] },
  });
  return async () => {
    await inTime(
      Promise.all([new Promise((resolve) => cdp.once("Tracing.tracingComplete", resolve)), cdp.send("Tracing.end")]),
    );
    events.sort((one, other) => one.ts - other.ts);
    return events.map(({ name, cat, ph, ts, dur, pid, tid }) => ({
      name,
      cat,
      ph,
      ts: ts - (events[0]?.ts ?? 0),
      dur,
      pid,
      tid,
    }));
  };
}
