import type { Answer, Summary } from "@playhead/client";
import { momentInAddress, sessionInAddress, type SessionName } from "../sessions/address";
import { callAhead } from "./client";
import { afterOpening, endOpening, openingOf, openingOfLarge } from "./opening";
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
  if (!shown || shown.sessionId) return;
  void callAhead("recordings.get", { recordingId: shown.id }, afterOpening());
  readOpening(shown);
}

/** Reads the recording with a page that began last before the moment, which the player nearly always starts with. */
async function aheadOfSessionPage(name: SessionName): Promise<void> {
  const { atMs = 0, recordingId, tabId } = momentInAddress();
  const recordings = (await callAhead("sessions.get", { ...name, flush: false }))?.recordings ?? [];
  const startOf = (index: number): number => Date.parse(recordings[index]?.startedAt ?? "");
  const shown =
    recordings.find(({ id }) => id === recordingId) ??
    recordings.findLast(
      (it, index) => it.hasPage && startOf(index) <= startOf(0) + atMs && (!tabId || it.tabId === tabId),
    );
  if (!shown?.isReadable) return;
  const opening = atMs === 0 && openingOfLarge(shown);
  void (opening ? callAhead("recordings.events", opening) : callAhead("recordings.get", { recordingId: shown.id }));
}

/** If the address is of a page with a player, sends the reads of its first frame as soon as the reader is known. */
export function readAhead(): void {
  const stop = watchSession(() => {
    stop();
    const [, kind, id] = /^\/(threads|recordings)\/([\w-]+)$/.exec(location.pathname) ?? [];
    const recorded = sessionInAddress();
    if (recorded && currentSession()) void aheadOfSessionPage(recorded);
    if (id && currentSession()) void (kind === "threads" ? aheadOfThreadPage(id) : aheadOfRecordingPage(id));
  });
}
