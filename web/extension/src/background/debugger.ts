import { type DebuggerConnection, type DebuggerWatch, type Session, watchDebugger } from "@playhead/capture";
import { messageOf } from "../errors";

const DETACHED: Record<string, string> = {
  canceled_by_user: "it was cancelled in Chrome's bar",
  target_closed: "the tab was closed, or showed something that Chrome protects",
};

/** Gives Chrome's reason, if it refuses. */
export function attachDebugger(tabId: number): Promise<string | undefined> {
  return chrome.debugger.attach({ tabId }, "1.3").then(() => undefined, messageOf);
}

export function detachDebugger(tabId: number): Promise<void> {
  // It fails if there is nothing to detach.
  return chrome.debugger.detach({ tabId }).catch(() => {});
}

/** Feeds the session from an attached debugger, until that is detached. */
export async function watchTab(tabId: number, session: Session, onLost: () => void): Promise<DebuggerWatch> {
  const listeners: [string, (params: unknown) => void][] = [];
  const connection: DebuggerConnection = {
    send: (method, params) => chrome.debugger.sendCommand({ tabId }, method, { ...params }),
    on: (name, listener) => listeners.push([name, listener]),
  };
  const onEvent = (source: chrome.debugger.Debuggee, method: string, params?: { request?: { url: string } }): void => {
    const isDock = params?.request?.url.startsWith(chrome.runtime.getURL(""));
    if (source.tabId !== tabId || isDock) return;
    for (const [name, listener] of listeners) if (name === method) listener(params);
  };
  const onDetach = (source: chrome.debugger.Debuggee, reason: string): void => {
    if (source.tabId !== tabId) return;
    unlisten();
    watch.lost(DETACHED[reason] ?? reason);
    onLost();
  };
  const unlisten = (): void => {
    chrome.debugger.onEvent.removeListener(onEvent);
    chrome.debugger.onDetach.removeListener(onDetach);
  };

  const watch = await watchDebugger(connection, session);
  chrome.debugger.onEvent.addListener(onEvent);
  chrome.debugger.onDetach.addListener(onDetach);
  void session.ended.then(unlisten);
  return watch;
}
