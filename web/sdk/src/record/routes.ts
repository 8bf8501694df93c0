import type { PageContext } from "@playhead/capture/parts";
import { hook } from "./hook";

/** A fragment counts only if it reads as a route, such as `#/orders`. Any other is a place on the page. */
const route = (): string => location.pathname + location.search + (/^#!?\//.test(location.hash) ? location.hash : "");

/** Reports the page, and each route within it. Not every browser has the Navigation API. */
export function recordRoutes({ send, listen, signal }: PageContext): void {
  let known: string | undefined;
  const report = (): void => {
    if (route() !== known) send("activity", { action: "navigation", url: location.href });
    known = route();
  };
  send("activity", { action: "document-start", url: location.href });
  report();
  listen("popstate", report);
  for (const name of ["pushState", "replaceState"] as const) {
    hook(history, name, signal, (callOriginal) => {
      callOriginal();
      report();
    });
  }
  // For a router that took `pushState` before it was hooked.
  (window as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", report, { signal });
}
