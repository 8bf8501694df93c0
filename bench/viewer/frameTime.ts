// One probe for both players, which trusts neither's own word.

import { FOOTER } from "./workload";
import type { BrowserContext } from "./workspace";

/** Runs in the page before its scripts. */
function watchForFooter({ id, text }: { id: string; text: string }): void {
  if (window !== top) return;
  // It has no name, since tsx would wrap a named function in a helper that the page lacks.
  const shownAt = (async (): Promise<number> => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const frames = [...document.querySelectorAll("iframe")];
      for (const frame of frames) {
        if (
          !frame.checkVisibility({
            opacityProperty: true,
            visibilityProperty: true,
          })
        )
          continue;
        if (frame.getBoundingClientRect().width === 0) continue;
        if (frame.contentDocument?.getElementById(id)?.textContent === text) {
          // The next frame begins once this one has been laid out and painted.
          await new Promise(requestAnimationFrame);
          return performance.now();
        }
        frames.push(...(frame.contentDocument?.querySelectorAll("iframe") ?? []));
      }
    }
  })();
  Object.assign(window, { shownAt });
}

/** Milliseconds from the start of the navigation until a replayed page whose footer says `text` has been drawn. */
export async function timeFrame(context: BrowserContext, url: string, text: string): Promise<number> {
  const page = await context.newPage();
  await page.addInitScript(watchForFooter, { id: FOOTER.id, text });
  await page.goto(url, { waitUntil: "commit" });
  const giveUp = setTimeout(() => void page.close({ reason: `no frame within a minute at ${url}` }), 60_000);
  const shownAt = await page.evaluate<number>("shownAt");
  clearTimeout(giveUp);
  await page.close();
  return shownAt;
}
