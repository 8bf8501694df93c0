// The address of a session's page. The first script reads it too, so this imports no library.

import type { SessionMoment } from "@playhead/player";
import { numberIn } from "../ui/numberIn";

/** A type, not an interface, so that it fits an operation's input. */
export type SessionName = { projectId: string; sessionId: string };

/** Absent for `.` and `..`, which a browser takes for steps in the path however they are encoded. */
export function pathOfName({ projectId, sessionId }: SessionName): string | undefined {
  return /^\.{0,2}$/.test(sessionId) ? undefined : `/sessions/${projectId}/${encodeURIComponent(sessionId)}`;
}

export function pathOfSession(session: SessionName & { threadId: string }): string {
  return pathOfName(session) ?? `/threads/${session.threadId}`;
}

/** Not from the router, which decodes some escapes and leaves others. */
export function sessionInAddress(): SessionName | undefined {
  const [, projectId, encoded] = /^\/sessions\/([^/]+)\/([^/]+)\/?$/.exec(location.pathname) ?? [];
  try {
    return projectId && encoded ? { projectId, sessionId: decodeURIComponent(encoded) } : undefined;
  } catch {
    return undefined;
  }
}

export function momentInAddress(): SessionMoment {
  const query = new URLSearchParams(location.search);
  return {
    atMs: numberIn(query, "t"),
    recordingId: query.get("recording") ?? undefined,
    seq: numberIn(query, "seq"),
    tabId: query.get("tab") ?? undefined,
  };
}

/** `page` may have a query and a fragment of its own, as a share link has. */
export function linkToMoment(page: string, { atMs, recordingId, seq, tabId }: SessionMoment): string {
  const link = new URL(page, location.origin);
  // Rounded up, since the moment must include what had happened by then.
  const values = { t: atMs && Math.ceil(atMs), recording: recordingId, seq, tab: tabId };
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) link.searchParams.delete(name);
    else link.searchParams.set(name, String(value));
  }
  return link.href;
}

/** So that a reload, or the way back, opens there. */
export function keepInAddress(moment: SessionMoment): void {
  history.replaceState(history.state, "", linkToMoment(location.href, moment));
}
