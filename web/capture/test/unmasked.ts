// A second recorder beside capture, which masks nothing: rrweb as it comes, and the debugger's events.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Privacy, Recording } from "@playhead/recording";
import type { Page } from "playwright-core";
import { type CapturedEvent, Session, watchDebugger } from "../src";
import { environment } from "./sessions";

const RRWEB = readFileSync(
  createRequire(import.meta.url)
    .resolve("@rrweb/record")
    .replace(/\.cjs$/, ".umd.cjs"),
  "utf8",
);
const OPTIONS = { maskInputOptions: {}, slimDOMOptions: { script: true, comment: true } };

export async function recordUnmasked(page: Page, url: string, privacy: Partial<Privacy>, options = {}) {
  const session = Session.start({ url, privacy, environment });
  const events: CapturedEvent[] = [];
  session.add = (type, data, time = Date.now()) =>
    void events.push({ atMs: Math.max(0, time - session.state.startedAt), type, data });

  const watch = await watchDebugger(await page.context().newCDPSession(page), session);
  await page.exposeFunction("keepUnmasked", (event) => session.add("replay", event, event.timestamp));
  await page.addInitScript(`{
    const [exports, module] = [{}, {}];
    ${RRWEB};
    addEventListener("DOMContentLoaded", () =>
      (module.exports ?? exports).record({ ...${JSON.stringify({ ...OPTIONS, ...options })}, emit: keepUnmasked }));
  }`);

  return async function stop(): Promise<Recording> {
    await page.evaluate("new Promise((resolve) => setTimeout(resolve))");
    await watch.settled();
    const recording = session.finish();
    const ordered = events.toSorted((one, other) => one.atMs - other.atMs).map((event, seq) => ({ seq, ...event }));
    return { ...recording, durationMs: Math.ceil(ordered.at(-1).atMs), events: ordered };
  };
}
