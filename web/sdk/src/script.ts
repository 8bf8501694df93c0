// The entry of the script tag.

import type { Playhead } from "./api";
import { guarded } from "./guard";
import { init } from "./index";

/** `["identify", "u-17"]`. A page pushes these onto `window.playhead`, whether or not the script has loaded. */
type Call = [method: keyof Playhead, ...args: unknown[]];

guarded(() => {
  const { src, dataset } = document.currentScript as HTMLScriptElement;
  const listOf = (selector: string | undefined): string[] => (selector ? [selector] : []);
  const api = init({
    // The server may be behind a prefix of the site's own.
    server: new URL("../..", src).href,
    key: dataset.key ?? "",
    release: dataset.release,
    requireConsent: "requireConsent" in dataset,
    maskText: "maskText" in dataset,
    maskSelectors: listOf(dataset.mask),
    blockSelectors: listOf(dataset.block),
  });
  const run = guarded(([method, ...args]: Call) => Reflect.apply(api[method], api, args));
  const push = (...calls: Call[]): void => calls.forEach((call) => run(call));

  const page = window as { playhead?: unknown };
  const early = page.playhead;
  page.playhead = { ...api, push };
  // The page may have kept the array in a variable.
  if (Array.isArray(early)) push(...Object.assign(early, { push }).splice(0));
})();
