import type { PageContext } from "./options";

export function recordLifecycle({ send, listen, signal }: PageContext): void {
  const report = (action: string): boolean => send("activity", { action, url: location.href });
  report("document-start");
  listen("pageshow", ({ persisted }) => {
    if (persisted) report("document-start");
    report("navigation");
  });
  listen("pagehide", () => send("activity", { action: "document-unload" }));
  document.addEventListener(
    "visibilitychange",
    () => send("activity", { action: "visibility", state: document.visibilityState }),
    { signal },
  );

  // Routes within one document. Fragments are not recorded, so a change of that alone is none.
  const address = (): string => location.pathname + location.search;
  let known = address();
  const reportRoute = (): void => {
    if (address() !== known) report("navigation");
    known = address();
  };
  (window as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", reportRoute, { signal });
}
