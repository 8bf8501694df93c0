import type { ActiveCapture } from "./capture";

type Commit = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

/**
 * Passes the recorded tab's events on. The listeners must be there when the worker starts, since one of their events may
 * be what started it. They go at the first event without a capture, so that browsing does not keep waking the worker.
 */
export function followTabs(active: () => Promise<ActiveCapture | undefined>): { start(): void } {
  const withCapture = async (tabId: number, act: (capture: ActiveCapture) => unknown): Promise<void> => {
    const startsBefore = starts;
    const capture = await active();
    if (capture?.tabId === tabId) await act(capture);
    else if (!capture && starts === startsBefore) listen("removeListener");
  };
  const onCommitted = ({ tabId, frameId, url, timeStamp }: Commit): void => {
    if (frameId === 0) void withCapture(tabId, (capture) => capture.enterDocument(url, timeStamp));
  };
  // An error page commits no navigation.
  const onUpdated = (tabId: number, { url }: { url?: string }): void => {
    if (url) void withCapture(tabId, (capture) => capture.visit(url));
  };
  const onRemoved = (tabId: number): void =>
    void withCapture(tabId, (capture) => capture.session.end("the tab was closed"));

  function listen(change: "addListener" | "removeListener"): void {
    chrome.webNavigation.onCommitted[change](onCommitted);
    chrome.tabs.onUpdated[change](onUpdated);
    chrome.tabs.onRemoved[change](onRemoved);
  }
  let starts = 0;
  listen("addListener");
  return {
    start() {
      starts += 1;
      listen("addListener");
    },
  };
}
