import type { Protocol } from "devtools-protocol";
import type { Session } from "../session/session";
import type { Debugger } from "./connection";

const MILESTONES = ["DOMContentLoaded", "load", "networkIdle"];

export interface TopFrame {
  /** Whether the document that it shows now is of an approved origin. */
  isApproved(): boolean;
  isLoadedBy(request: Protocol.Network.RequestWillBeSentEvent): boolean;
}

/** Follows the top frame, and reports its loading. */
export function watchTopFrame(cdp: Debugger, session: Session, first: Protocol.Page.Frame): TopFrame {
  let frame = first;
  let isLoading = false;
  /** Turns the protocol's monotonic seconds into seconds since the epoch. */
  let clockOffset = NaN;
  const address = (): string => frame.unreachableUrl ?? frame.url;
  const isLoadedBy: TopFrame["isLoadedBy"] = ({ type, frameId }) => type === "Document" && frameId === frame.id;
  const report = (phase: string, url: string, time?: number): void => {
    if (session.approves(url)) session.addFromDebugger("activity", { action: "loading", phase, url }, time);
  };

  cdp.on("Page.frameNavigated", (event) => {
    if (!event.frame.parentId) frame = event.frame;
  });
  cdp.on("Network.requestWillBeSent", (event) => {
    clockOffset = event.wallTime - event.timestamp;
    if (!isLoadedBy(event) || event.redirectResponse) return;
    isLoading = true;
    report("started", event.request.url, event.wallTime * 1000);
  });
  cdp.on("Page.lifecycleEvent", ({ frameId, name, timestamp }) => {
    if (frameId === frame.id && MILESTONES.includes(name)) report(name, address(), (timestamp + clockOffset) * 1000);
  });
  cdp.on("Page.frameStoppedLoading", ({ frameId }) => {
    if (frameId !== frame.id || !isLoading) return;
    isLoading = false;
    report("finished", address());
  });
  return { isApproved: () => session.approves(address()), isLoadedBy };
}
