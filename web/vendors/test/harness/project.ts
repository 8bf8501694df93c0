// A server with one project, and a browser that passes for a visitor's.

import { chromiumFlags, findChromium, loopbackOnly, startServer } from "@playhead/testing";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";

/** posthog-js records no requests on a page of localhost. */
const SHOP_ON_LOOPBACK = loopbackOnly[0].replace("MAP *", "MAP shop.test 127.0.0.1, MAP *");

export type Project = Awaited<ReturnType<typeof startProject>>;

export async function startProject() {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const { admin } = server;
  const projectId = await admin.newProject();
  const { key } = await admin.newKey(projectId, "recorder");
  const args = [...chromiumFlags.filter((flag) => !loopbackOnly.includes(flag)), SHOP_ON_LOOPBACK];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  onTestFinished(() => browser.close());
  // posthog-js ignores a browser that is driven.
  const visitor = await browser.newContext({
    userAgent: "Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0.0.0 Safari/537.36",
  });
  visitor.setDefaultTimeout(90_000);
  await visitor.addInitScript(`Object.defineProperties(navigator, { webdriver: { value: false }, userAgentData: {} })`);

  const sessions = async (subjectId?: string) => (await admin.call("sessions.list", { projectId, subjectId })).items;
  return {
    server,
    projectId,
    key,
    visitor,
    sessions,

    /** Over all that has come so far. */
    async query(query: string) {
      for (const { sessionId } of await sessions()) await admin.call("sessions.flush", { projectId, sessionId });
      return (await admin.call("sql.query", { projectId, query })).rows.map((row) => Object.values(row));
    },

    async refused(cause: string) {
      const { refusals } = await admin.call("recorder.get", { projectId });
      return refusals.find((refusal) => refusal.cause === cause)?.count ?? 0;
    },

    /** Every segment is refused for now, until the function that this gives is called. */
    async overload() {
      await admin.call("quotas.set", { projectId, bytesPerMinute: 1 });
      const segment = { sessionId: "filler", tabId: "a", index: 0, url: "http://shop.test/", sentAt: 0, events: [] };
      const post = () =>
        fetch(`${server.url}/ingest/v1/segments?key=${key}`, { method: "POST", body: JSON.stringify(segment) });
      await expect.poll(async () => (await post()).status).toBe(429);
      return () => admin.call("quotas.set", { projectId, bytesPerMinute: null });
    },

    /** The recorded page as the viewer shows it at the session's end. */
    async replayed(threadId: string) {
      const page = await (await browser.newContext()).newPage();
      await page.request.post(`${server.url}/api/session`, {
        data: { key: admin.key },
        headers: { origin: server.url },
      });
      await page.goto(`${server.url}/threads/${threadId}?t=${Number.MAX_SAFE_INTEGER}`);
      return page.frameLocator("[title=Replay]").frameLocator("[title='Recorded page']");
    },
  };
}
