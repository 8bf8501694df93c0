// After an action, waits until the page has done what the action set off.

import { setTimeout as sleep } from "node:timers/promises";
import type { TimeUse } from "@playhead/recording";
import type { Page, Request } from "playwright-core";
import { untilQuiet } from "./inPage";

/** A request that takes longer may be one that never ends. */
const REQUEST_MS = 3000;
const LONGEST_MS = 10_000;
const POLL_MS = 10;

export type Timed = <T>(cause: TimeUse, work: () => Promise<T>) => Promise<T>;

export async function settling<T>(page: Page, timed: Timed, act: () => Promise<T>): Promise<T> {
  const pending = new Map<Request, number>();
  let changes = 0;
  const begin = (request: Request): void => {
    changes += 1;
    if (!["eventsource", "media", "websocket"].includes(request.resourceType()))
      pending.set(request, performance.now());
  };
  const end = (request: Request): void => void pending.delete(request);
  const isPage = (request: Request): boolean => request.isNavigationRequest() && request.frame() === page.mainFrame();
  const isLoading = (): boolean => [...pending.keys()].some(isPage);
  const isFetching = (): boolean => [...pending.values()].some((began) => performance.now() - began < REQUEST_MS);
  // The requests of a page that was left do not always report their end.
  const leave = (request: Request): void => {
    if (isPage(request)) pending.clear();
    begin(request);
  };

  page.on("request", leave).on("requestfinished", end).on("requestfailed", end);
  try {
    const result = await act();
    const deadline = performance.now() + LONGEST_MS;
    const isOver = (): boolean => performance.now() > deadline || page.isClosed();
    const whilst = async (holds: () => boolean): Promise<void> => {
      while (holds() && !isOver()) await sleep(POLL_MS);
    };
    for (let before = -1; before !== changes && !isOver();) {
      if (isLoading()) {
        await timed("navigation", async () => {
          await whilst(isLoading);
          await page.waitForLoadState("load", { timeout: LONGEST_MS }).catch(() => {});
        });
      }
      if (isFetching()) await timed("network", () => whilst(() => isFetching() && !isLoading()));
      before = isLoading() ? -1 : changes;
      // It fails if the page is left meanwhile, which the next round sees.
      if (!isLoading()) await timed("settling", () => untilQuiet(page).catch(() => {}));
    }
    return result;
  } finally {
    page.off("request", leave).off("requestfinished", end).off("requestfailed", end);
  }
}
