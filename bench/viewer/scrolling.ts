import type { BrowserContext, Page } from "./workspace";

const TABS = ["Everything", "Console", "Network"];
const PAGES = 10;
const WHEEL_PX = 240;
const PLANTED_MS = 120;

export interface Scrolled {
  pages: number;
  pixels: number;
  longTasksMs: number[];
}

/** Down to the page's end, by the wheel. Gives how far that was. */
async function scrollPage(page: Page): Promise<number> {
  const list = page.getByRole("list", { name: "Events" });
  await list.hover();
  const handle = await list.elementHandle();
  for (let former = -1; ;) {
    await page.mouse.wheel(0, WHEEL_PX);
    const [top = 0, left = 0] = await handle.evaluate(async (list) => {
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return [list.scrollTop, list.scrollHeight - list.clientHeight - list.scrollTop];
    });
    if (left < 1) return top;
    if (top === former && top === 0) throw new Error("the wheel does not scroll the feed");
    former = top;
  }
}

/** Goes through the feed as a reader does. A long task is Chromium's: one of 50 ms or more. */
export async function scrollFeed(context: BrowserContext, url: string): Promise<Scrolled> {
  const page = await context.newPage();
  await page.goto(url);
  await page.getByText("All events", { exact: true }).click();
  await page.evaluate(async () => {
    await new Promise((resolve) => requestIdleCallback(resolve));
    const tasks: number[] = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((it) => it.duration))).observe({
      type: "longtask",
    });
    Object.assign(window, { tasks });
  });
  let pixels = 0;
  for (const tab of TABS) {
    await page.getByRole("tab", { name: tab }).click();
    for (let turn = 0; turn < PAGES; turn++) {
      pixels += await scrollPage(page);
      await page.getByRole("button", { name: "Later", exact: true }).click();
    }
  }
  await page.waitForTimeout(500);
  const longTasksMs = await page.evaluate<number[]>("tasks.splice(0)");

  // An observer that sees nothing must be shown to work.
  await page.evaluate((ms) => {
    setTimeout(() => {
      for (const end = performance.now() + ms; performance.now() < end;);
    });
  }, PLANTED_MS);
  await page.waitForTimeout(500);
  if ((await page.evaluate<number>("tasks.length")) === 0) throw new Error("a planted long task was not seen");
  await page.close();
  return { pages: TABS.length * PAGES, pixels, longTasksMs };
}
