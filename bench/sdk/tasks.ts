import type { Browser, Page } from "../../web/node_modules/playwright-core";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** The thread's processor time, in microseconds. */
  tdur?: number;
}

/** Only whole tasks and the pages' marks. The categories of DevTools' timeline slow a busy page many times over. */
const CATEGORIES = ["toplevel", "blink.user_timing"];

const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;

/** Gives what ends the trace, and for each page the processor time in milliseconds of its main thread's longest task. */
export async function watchTasks(browser: Browser, pages: Page[]): Promise<() => Promise<number[]>> {
  await browser.startTracing(undefined, { categories: CATEGORIES });
  const marks = pages.map((_, place) => `page ${place}`);
  await Promise.all(pages.map((page, place) => page.evaluate(`void performance.mark("${marks[place]}")`)));
  return async () => {
    const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
    return marks.map((mark) => {
      const marked = events.find(({ name }) => name === mark);
      const tasks = events.filter((it) => marked && threadOf(it) === threadOf(marked) && it.name.endsWith("::RunTask"));
      if (tasks.length === 0) throw new Error(`the trace has no tasks of ${mark}`);
      return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur), 0) / 1000;
    });
  };
}
