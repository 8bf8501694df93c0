// Puts the events of several recordings on the session's clock, as one recording for the stage and one for the feed.

import type { Coverage, Recording, RecordingEvent, RedactionReport } from "@playhead/recording";
import type { BorrowedEvent } from "../borrowed";
import { isCarried } from "../tabs";
import type { Part } from "./plan";
import type { Read } from "./shelf";

export interface ReadPart extends Read {
  part: Part;
}

/** Stands in for a recording where none has been read. */
export const NO_RECORDING: Recording = {
  schemaVersion: 1,
  id: "",
  startedAt: "",
  durationMs: 0,
  mode: "session",
  url: "",
  environment: null,
  privacy: { maskText: false, maskInputs: true, networkBodies: false },
  coverage: [],
  events: [],
};

/** Events of equal time keep the order of their recordings. */
function merged(reads: ReadPart[], isWanted: (event: RecordingEvent) => boolean): BorrowedEvent[] {
  const events: BorrowedEvent[] = [];
  for (const { part, recording } of reads) {
    const lender = { recordingId: part.id, tabId: part.tabId };
    for (const stored of recording.events) {
      const { type, data, atMs } = stored;
      if (isWanted(stored)) events.push({ seq: 0, atMs: part.fromMs + atMs, type, data, stored, lender });
    }
  }
  if (reads.length > 1) events.sort((left, right) => left.atMs - right.atMs);
  events.forEach((event, seq) => (event.seq = seq));
  return events;
}

export function isForStage({ type }: RecordingEvent): boolean {
  return type === "replay" || type === "activity";
}

/** Of one tab, whose page stays as they leave it until `untilMs`. */
export function forStage(reads: ReadPart[], untilMs: number): Recording {
  const events = merged(reads, isForStage);
  return { ...(reads[0]?.recording ?? NO_RECORDING), durationMs: untilMs, events };
}

export function forFeed(reads: ReadPart[], session: Pick<Recording, "startedAt" | "durationMs" | "url">): Recording {
  const events = merged(reads, (event) => event.type !== "replay" && !isCarried(event));
  const stated = reads.flatMap(({ recording }) => recording.coverage);
  const coverage = new Map(stated.map((it): [string, Coverage] => [`${it.channel} ${it.status} ${it.detail}`, it]));
  return { ...(reads.at(-1)?.recording ?? NO_RECORDING), ...session, coverage: [...coverage.values()], events };
}

/** Names the oldest policy among them. Absent if any has no report. */
export function jointReport(reads: Read[]): RedactionReport | undefined {
  const reports = reads.flatMap(({ redactions }) => redactions ?? []);
  if (reports.length === 0 || reports.length < reads.length) return undefined;
  const counts = new Map<string, RedactionReport["counts"][number]>();
  for (const { rule, channel, count } of reports.flatMap((report) => report.counts)) {
    const key = `${rule} ${channel}`;
    counts.set(key, { rule, channel, count: count + (counts.get(key)?.count ?? 0) });
  }
  return {
    policyVersion: Math.min(...reports.map(({ policyVersion }) => policyVersion)),
    counts: [...counts.values()],
    rulesOff: [...new Set(reports.flatMap(({ rulesOff }) => rulesOff ?? []))],
  };
}
