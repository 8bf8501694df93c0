// After an action, waits until the page has done what the action set off.

import { setTimeout as sleep } from "node:timers/promises";
import type { TimeUse } from "@playhead/recording";
import type { Page, Request } from "playwright-core";
import { untilQuiet } from "./inPage";

/** A request that takes longer may be one that never ends. */
const REQUEST_MS = 3000;
const LONGEST_MS = 10_000;
const POLL_MS = 10;
const STREAMS = ["eventsource", "media", "websocket"];

export type Timed = <T>(cause: TimeUse, work: () => Promise<T>) => Promise<T>;

export async function settling<T>(page: Page, timed: Timed, act: () => Promise<T>): Promise<T> {
  const pending = new Map<Request, number>();
  const isPage = (request: Request): boolean => request.isNavigationRequest() && request.frame() === page.mainFrame();
  const isFetching = (): boolean => [...pending.values()].some((began) => performance.now() - began < REQUEST_MS);
  let [requests, deadline] = [0, Infinity];
  let loading: Promise<void> | undefined;
  const isOver = (): boolean => performance.now() > deadline || page.isClosed();
  const whilst = async (holds: () => boolean): Promise<void> => {
    while (holds() && !isOver()) await sleep(POLL_MS);
  };
  const load = async (): Promise<void> => {
    await whilst(() => [...pending.keys()].some(isPage));
    await page.waitForLoadState("load", { timeout: LONGEST_MS }).catch(() => {});
  };
  const begin = (request: Request): void => {
    requests += 1;
    // The requests of a page that was left do not always report their end.
    if (isPage(request)) pending.clear();
    if (!STREAMS.includes(request.resourceType())) pending.set(request, performance.now());
    if (isPage(request)) loading = timed("navigation", load);
  };
  const end = (request: Request): void => void pending.delete(request);

  page.on("request", begin).on("requestfinished", end).on("requestfailed", end);
  try {
    const result = await act();
    deadline = performance.now() + LONGEST_MS;
    for (let before = -1; before !== requests && !isOver();) {
      await loading;
      if (isFetching()) await timed("network", () => whilst(isFetching));
      before = requests;
      await loading;
      // It fails if the page is left meanwhile, which the next round sees.
      await timed("settling", () => untilQuiet(page).catch(() => {}));
    }
    return result;
  } finally {
    deadline = 0;
    page.off("request", begin).off("requestfinished", end).off("requestfailed", end);
  }
}
