// The apps of capture's redaction tests, recorded by each vendor's fork of rrweb and by rrweb itself at once.

import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { dashboard } from "../../capture/test/apps/dashboard";
import { helpdesk } from "../../capture/test/apps/helpdesk";
import { praxis } from "../../capture/test/apps/praxis";
import { shop } from "../../capture/test/apps/shop";
import { placesOf, redacted, without } from "../../capture/test/places";
import { recordUnmasked } from "../../capture/test/unmasked";
import { startProject } from "./harness/project";
import { bundled } from "./harness/site";

/** Longer than an SDK keeps events before it sends them. */
const FLUSH_MS = 2500;
/** rrweb's custom and plug-in events, which carry the console and the requests. */
const ADDED_BY_VENDORS = [5, 6];
/** The apps log their password, and put it into addresses. The SDKs mask its field, so the server cannot know it there. */
const PASSWORD_ECHOES = ["Summer20", "77&co", "77%26co", "Ymx1ZSAib3R0ZXIiIDc3JmN"];

// Each masks as little as it can, which leaves the work to the server. Neither can show it a password.
const posthog = (url: string, key: string) => `
  import posthog from "posthog-js";
  import "posthog-js/dist/posthog-recorder";
  posthog.init("${key}", { api_host: "${url}/posthog", request_batching: false, session_recording: { maskAllInputs: false } });
  window.isRecording = () => posthog.sessionRecordingStarted();`;
const sentry = (url: string, key: string) => `
  import * as Sentry from "@sentry/browser";
  const replay = Sentry.replayIntegration({
    maskAllText: false, maskAllInputs: false, maskAttributes: [], minReplayDuration: 0, flushMinDelay: 200, flushMaxDelay: 200,
  });
  Sentry.init({ dsn: "${url.replace("://", `://${key}@`)}/sentry/1", integrations: [replay], replaysSessionSampleRate: 1 });
  window.isRecording = () => Boolean(replay.getReplayId());`;

describe.each([
  ["posthog-current", "posthog-js", posthog],
  ["posthog-older", "posthog-js", posthog],
  ["sentry-current", "@sentry/browser", sentry],
  ["sentry-older", "@sentry/browser", sentry],
])("%s", (version, name, setUp) => {
  test.each(Object.entries({ shop, helpdesk, dashboard, praxis }))(
    "its replay of %s leaks no more, and loses no more, than rrweb's",
    async (_, { start, visit, secrets, evidence }) => {
      const [{ server, key, visitor, query }, url] = [await startProject(), await start()];
      const page = await visitor.newPage();
      const stopRrweb = await recordUnmasked(page, url, { maskInputs: true }, { maskInputOptions: { password: true } });
      const sdk = await bundled(setUp(server.url, key), { [name]: version });
      await page.addInitScript(`if (window === top) addEventListener("DOMContentLoaded", () => { ${sdk} })`);
      // A visitor is slower than a test: no page is used before it is recorded, or left before that is sent.
      await page.route("**", async (route) => {
        if (route.request().isNavigationRequest() && page.url() !== "about:blank") await sleep(FLUSH_MS);
        await route.continue();
      });
      const goto = page.goto.bind(page);
      page.goto = (address) => goto(address).finally(() => page.waitForFunction("isRecording()"));
      await visit(page, url);

      const whole = await stopRrweb();
      const replay = whole.events.filter(({ type }) => type === "replay").map((event, seq) => ({ ...event, seq }));
      const ours = await redacted({ ...whole, events: replay });
      const theirs = async () => {
        const rows = await query("SELECT type, data FROM events");
        return { events: rows.map(([type, data]) => ({ type, data: JSON.parse(data) })) };
      };
      await page.evaluate("document.body.append('The end')");
      await page.mouse.click(1, 1);
      await expect.poll(async () => placesOf(["The end"], await theirs())).toContain("replay: The end");

      const stored = await theirs();
      const pages = {
        events: stored.events.filter(({ type, data }) => type === "replay" && !ADDED_BY_VENDORS.includes(data.type)),
      };
      const isIn = (recording: typeof stored) => (value: string) => placesOf([value], recording).length > 0;
      expect(without(placesOf(secrets, { events: replay }), placesOf(secrets, ours))).not.toEqual([]);
      expect({
        leaked: without(placesOf(secrets, pages), placesOf(secrets, ours)),
        lost: without(placesOf(evidence, ours), placesOf(evidence, pages)),
        leakedElsewhere: without(secrets.filter(isIn(stored)), [...secrets.filter(isIn(ours)), ...PASSWORD_ECHOES]),
      }).toEqual({ leaked: [], lost: [], leakedElsewhere: [] });
    },
  );
});
