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

/** Playwright finds and checks an element on the page's own thread, so each is found before tasks are counted. */
async function middleOf(page: Page, role: "tab" | "button" | "list", name: string): Promise<[number, number]> {
  const box = await page.getByRole(role, { name }).first().boundingBox();
  if (!box) throw new Error(`the ${role} "${name}" does not show`);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

const FEED = "document.querySelector('ol[aria-label=Events]')";

/** Down to the page's end, by the wheel. Gives how far that was. */
async function scrollPage(page: Page): Promise<number> {
  const handle = await page.evaluateHandle<HTMLElement>(FEED);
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
  const places = [];
  for (const name of TABS) {
    await page.getByRole("tab", { name }).click();
    const [tab, list] = [await middleOf(page, "tab", name), await middleOf(page, "list", "Events")];
    places.push({ tab, list, later: await middleOf(page, "button", "Later") });
  }
  await page.evaluate(async () => {
    await new Promise((resolve) => requestIdleCallback(resolve));
    const tasks: number[] = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((it) => it.duration))).observe({
      type: "longtask",
    });
    Object.assign(window, { tasks });
  });
  let pixels = 0;
  const seen = new Set<string>();
  for (const { tab, list, later } of places) {
    await page.mouse.click(...tab);
    for (let turn = 0; turn < PAGES; turn++) {
      await page.mouse.move(...list);
      pixels += await scrollPage(page);
      seen.add(await page.evaluate<string>(`${FEED}.textContent`));
      await page.mouse.click(...later);
    }
  }
  if (seen.size < TABS.length * PAGES) throw new Error("a click did not turn the page");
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
