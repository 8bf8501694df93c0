import type { PageContext } from "./options";

export function recordLifecycle({ send, listen, signal }: PageContext): void {
  const report = (action: string): boolean => send("activity", { action, url: location.href });
  const reportUnload = (): boolean => send("activity", { action: "document-unload" });
  const reportStart = (followsAnother: boolean): void => {
    // Chrome drops what a document says as it is left, so the next one says it too. The session keeps one.
    if (followsAnother) reportUnload();
    report("document-start");
  };
  reportStart(document.readyState === "loading");
  listen("pageshow", ({ persisted }) => {
    if (persisted) reportStart(true);
    report("navigation");
  });
  listen("pagehide", reportUnload);
  document.addEventListener(
    "visibilitychange",
    () => send("activity", { action: "visibility", state: document.visibilityState }),
    { signal },
  );

  // Routes within one document. A change of the fragment alone is none.
  const address = (): string => location.pathname + location.search;
  let known = address();
  const reportRoute = (): void => {
    if (address() !== known) report("navigation");
    known = address();
  };
  (window as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", reportRoute, { signal });
}
