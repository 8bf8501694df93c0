import { setTimeout as sleep } from "node:timers/promises";
import type { Look } from "./record";
import type { Browser, Page, Server } from "./workspace";

/** Large enough for the stage to show the page unscaled. */
const WINDOW = { width: 2600, height: 1600 };
const SETTLING_MS = 1200;

export type Rectangle = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

export interface Shown {
  screenshot: Buffer;
  /** What was redacted or withheld. */
  masked: Rectangle[];
  /** The assets that the player says it lacks. Their boxes are masked, so a reader must see whether each is due. */
  blocked: string[];
}

/** Runs in the replay. A marker has another width than its text, so the mask is its lines within their block. */
const MASKED = String.raw`(() => {
  const shell = document.querySelector("[title=Replay]").contentDocument;
  const page = shell.querySelector("iframe").contentDocument;
  const isRedacted = (text) => /\*{2}|^\*$|\[(redacted|[a-z-]+#\d+)\]/.test(text);
  const masked = [];
  for (const element of page.querySelectorAll("body *")) {
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const isMaskedField = element.matches("select:not([multiple])") || (element.matches("input:read-write, textarea") && isRedacted(element.value));
    if (isMaskedField || element.matches("[data-playhead-blocked]")) masked.push(element.getBoundingClientRect().toJSON());
    for (const text of element.childNodes) {
      if (text.nodeType !== Node.TEXT_NODE || !isRedacted(text.data)) continue;
      let block = element;
      while (getComputedStyle(block).display === "inline") block = block.parentElement;
      const range = page.createRange();
      range.selectNode(text);
      const { right } = block.getBoundingClientRect();
      for (const { left, top, bottom } of range.getClientRects()) masked.push({ left, top, right, bottom });
    }
  }
  return masked;
})()`;

async function blockedIn(page: Page): Promise<string[]> {
  const button = page.getByRole("button", { name: /assets? blocked/ });
  if ((await button.count()) === 0) return [];
  await button.dispatchEvent("click");
  const blocked = await page.getByRole("list", { name: "Assets" }).getByRole("listitem").allTextContents();
  await button.dispatchEvent("click");
  return blocked;
}

async function shownIn(page: Page): Promise<Shown> {
  await page.locator(".stage[aria-busy=false] [data-built]").waitFor();
  await sleep(SETTLING_MS);
  const style = ".stage-toggle, .replayer-mouse { display: none !important } [title=Replay] { box-shadow: none }";
  const frame = page.getByTitle("Replay", { exact: true });
  // On whole pixels, or its text would be drawn differently.
  await frame.evaluate((it) =>
    it.setAttribute(
      "style",
      `${it.getAttribute("style")}; position: fixed; inset: 0 auto auto 0; scale: 1; translate: none; z-index: 99`,
    ),
  );
  const screenshot = await frame.screenshot({ style, caret: "initial" });
  return { screenshot, masked: await page.evaluate(MASKED), blocked: await blockedIn(page) };
}

/** What the viewer shows at each look, both when it is opened there and when it is played from the start. */
export async function replay(
  browser: Browser,
  server: Server,
  id: string,
  looks: Look[],
): Promise<Record<"seek" | "play", Shown[]>> {
  await using context = await browser.newContext({ viewport: WINDOW, baseURL: server.url, locale: "en-US" });
  await context.request.post("/api/session", { data: { key: server.admin.key }, headers: { origin: server.url } });
  const [page, seek, play] = [await context.newPage(), [] as Shown[], [] as Shown[]];
  page.setDefaultTimeout(120_000);
  const open = async (query: string): Promise<void> => {
    await page.goto(`/recordings/${id}?${query}`);
    await page.getByRole("tab", { name: "Everything" }).waitFor();
  };
  for (const { atMs } of looks) {
    await open(`t=${atMs}`);
    seek.push(await shownIn(page));
  }
  await open("");
  for (const { atMs } of looks) {
    await page.getByRole("button", { name: "Play", exact: true }).dispatchEvent("click");
    await page.waitForFunction((atMs) => {
      const isThere = Number(document.querySelector<HTMLInputElement>("[aria-label=Seek]")?.value) >= atMs;
      if (isThere) document.querySelector<HTMLElement>(".stage-toggle")?.click();
      return isThere;
    }, atMs);
    play.push(await shownIn(page));
  }
  const broken = await page.locator(".stage-notice").allTextContents();
  if (broken.length > 0) throw new Error(broken.join());
  return { seek, play };
}
