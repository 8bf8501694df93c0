import { callAhead } from "./client";
import { openingOf } from "./opening";
import { currentSession, watchSession } from "./session";
import type { Items, Summary } from "./types";

function readThread(threadId: string): Promise<Items<Summary> | undefined> {
  void callAhead("threads.get", { threadId });
  return callAhead("recordings.list", { threadId });
}

function readOpening(summary: Summary): void {
  const opening = openingOf(summary);
  if (opening) void callAhead("recordings.events", opening);
}

async function aheadOfRecordingPage(recordingId: string): Promise<void> {
  void callAhead("recordings.get", { recordingId });
  const summary = await callAhead<Summary>("recordings.status", { recordingId });
  if (!summary) return;
  readOpening(summary);
  void readThread(summary.threadId);
}

async function aheadOfThreadPage(threadId: string): Promise<void> {
  const chosenId = new URLSearchParams(location.search).get("recording");
  const shown = (await readThread(threadId))?.items.find(({ id }) => !chosenId || id === chosenId);
  if (!shown) return;
  readOpening(shown);
  void callAhead("recordings.get", { recordingId: shown.id });
}

/** If the address is a thread's or a recording's, sends the reads of its first frame as soon as the session is known. */
export function readAhead(): void {
  const stop = watchSession(() => {
    stop();
    const [, kind, id] = /^\/(threads|recordings)\/([\w-]+)$/.exec(location.pathname) ?? [];
    if (id && currentSession()) void (kind === "threads" ? aheadOfThreadPage(id) : aheadOfRecordingPage(id));
  });
}
