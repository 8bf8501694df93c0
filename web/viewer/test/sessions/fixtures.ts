import { VisitorTab } from "@playhead/testing";
import type { Page } from "@playwright/test";
import { documentOf, element, type Event, mutation, rrweb, snapshot, text } from "../player/events";
import { test as base } from "../player/fixtures";

export { expect, expectAccessible } from "../fixtures";

export const MINUTE = 60_000;
/** With it, a segment ends its recording. */
export const CUT = { final: true };

export interface Visit {
  sessionId: string;
  /** Of its page in the viewer. */
  path: string;
  tab(tabId: string): VisitorTab;
  /** Waits until all that was sent can be read. */
  flush(): Promise<unknown>;
}

/** A page with a heading that can change. */
export function pageSaying(first: string, url?: string) {
  const words = text(first);
  const heading = element("h1", {}, words);
  const root = documentOf(element("body", {}, heading));
  return {
    loads: (atMs: number): Event[] => snapshot(atMs, root, url),
    says: (atMs: number, value: string): Event => mutation(atMs, { texts: [{ id: words.id, value }] }),
    isPointedAt: (atMs: number): Event =>
      rrweb(atMs, 3, { source: 1, positions: [{ x: 40, y: 30, id: heading.id, timeOffset: 0 }] }),
  };
}

/** Gathers the inputs of the page's calls of an operation. */
export function callsOf<Input>(page: Page, operation: string): Input[] {
  const inputs: Input[] = [];
  page.on("request", (request) => request.url().endsWith(`/api/${operation}`) && inputs.push(request.postDataJSON()));
  return inputs;
}

export const test = base.extend<{ visit(sessionId: string, lengthMs?: number): Visit }>({
  visit: async ({ server, projectId }, use) => {
    const recorder = await server.admin.newKey(projectId, "recorder");
    await use((sessionId, lengthMs = 10 * MINUTE) => {
      const startMs = Date.now() - lengthMs;
      return {
        sessionId,
        path: `/sessions/${projectId}/${encodeURIComponent(sessionId)}`,
        tab: (tabId) => new VisitorTab(recorder, { sessionId, tabId, startMs }),
        flush: () => server.admin.call("sessions.flush", { projectId, sessionId }),
      };
    });
  },
});
