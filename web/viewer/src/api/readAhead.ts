import type { Answer, Summary } from "@playhead/client";
import { callAhead } from "./client";
import { afterOpening, endOpening, openingOf } from "./opening";
import { currentSession, watchSession } from "./session";

function readThread(threadId: string): Promise<Answer<"recordings.list"> | undefined> {
  void callAhead("threads.get", { threadId });
  return callAhead("recordings.list", { threadId });
}

function readOpening(summary: Summary | undefined): void {
  const opening = summary && openingOf(summary);
  if (opening) void callAhead("recordings.events", opening);
  else endOpening();
}

async function aheadOfRecordingPage(recordingId: string): Promise<void> {
  void callAhead("recordings.get", { recordingId }, afterOpening());
  const summary = await callAhead("recordings.status", { recordingId });
  readOpening(summary);
  if (summary) void readThread(summary.threadId);
}

async function aheadOfThreadPage(threadId: string): Promise<void> {
  const chosenId = new URLSearchParams(location.search).get("recording");
  const shown = (await readThread(threadId))?.items.find(({ id }) => !chosenId || id === chosenId);
  if (!shown) return;
  void callAhead("recordings.get", { recordingId: shown.id }, afterOpening());
  readOpening(shown);
}

/** If the address is a thread's or a recording's, sends the reads of its first frame as soon as the session is known. */
export function readAhead(): void {
  const stop = watchSession(() => {
    stop();
    const [, kind, id] = /^\/(threads|recordings)\/([\w-]+)$/.exec(location.pathname) ?? [];
    if (id && currentSession()) void (kind === "threads" ? aheadOfThreadPage(id) : aheadOfRecordingPage(id));
  });
}
