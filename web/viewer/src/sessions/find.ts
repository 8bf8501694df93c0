import { type Answer, isApiError } from "@playhead/client";
import { call } from "../api";
import { PAGE_SIZE } from "../lists/ListPage";

export const FILTERS = ["subject", "session"] as const;

type Applied = Record<(typeof FILTERS)[number], string>;
type Found = Answer<"sessions.list">;

export async function findSessions(
  projectId: string,
  { subject, session: sessionId }: Applied,
  after: string | null,
  signal: AbortSignal,
): Promise<Found> {
  if (sessionId && !subject) return findById(projectId, sessionId, signal);
  const input = { projectId, subjectId: subject || undefined, after, limit: PAGE_SIZE };
  const page = await call("sessions.list", input, { signal });
  if (!sessionId) return page;
  // No operation takes both, so the subject's pages are looked through.
  const items = page.items.filter((it) => it.sessionId === sessionId);
  if (items.length > 0 || !page.nextAfter) return { items, nextAfter: null };
  return findSessions(projectId, { subject, session: sessionId }, page.nextAfter, signal);
}

async function findById(projectId: string, sessionId: string, signal: AbortSignal): Promise<Found> {
  try {
    const { session } = await call("sessions.get", { projectId, sessionId, flush: false }, { signal });
    return { items: [session], nextAfter: null };
  } catch (error) {
    if (isApiError(error, "NOT_FOUND")) return { items: [], nextAfter: null };
    throw error;
  }
}
