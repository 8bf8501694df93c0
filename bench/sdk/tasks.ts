import type { Page } from "../../web/node_modules/playwright-core";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** The thread's processor time, in microseconds. */
  tdur?: number;
  args?: { name?: string };
}

/** Gives what ends the trace, and the processor time in milliseconds of the longest task on a page's main thread. */
export async function watchTasks(page: Page): Promise<() => Promise<number>> {
  const browser = page.context().browser();
  if (!browser) throw new Error("the page has no browser to trace");
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  return async () => {
    const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
    const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
    const mainThreads = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
    const tasks = events.filter((event) => event.name === "RunTask" && mainThreads.has(threadOf(event)));
    if (tasks.length === 0) throw new Error("the trace has no tasks");
    return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur), 0) / 1000;
  };
}
