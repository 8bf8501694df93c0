// Lays a session's recordings out on one clock, from what is known of them without reading any.

import type { Reason } from "../blanks";
import { formatCount, formatTime } from "../format";
import type { Span } from "../sorted";

/** One of a session's recordings, as the server lists it. */
export interface ListedRecording {
  id: string;
  tabId: string;
  state: string;
  isReadable: boolean;
  startedAt: string;
  durationMs: number;
  url: string;
  eventCount: number;
  /** Of its first and last segment. */
  firstIndex: number;
  lastIndex: number;
  /** It has a snapshot, at its start or soon after. */
  hasPage: boolean;
}

interface MissingSegments {
  fromIndex: number;
  toIndex: number;
}

export interface SessionListing {
  isRunning: boolean;
  tabs: { tabId: string; gaps: MissingSegments[] }[];
  recordings: ListedRecording[];
}

/** A recording with its place on the session's clock. */
export interface Part extends ListedRecording, Span {}

/** Segments that never came. */
export interface Gap extends Span, Reason {
  /** They are somewhere within a recording, and the span is that recording's. */
  isWithinPart: boolean;
}

/** One browser tab. */
export interface Lane {
  tabId: string;
  name: string;
  /** By start. */
  parts: Part[];
  gaps: Gap[];
}

export interface Plan {
  /** The epoch time at which the session's clock says 0. */
  originMs: number;
  durationMs: number;
  isRunning: boolean;
  /** By start. */
  parts: Part[];
  /** In the order in which they were opened. */
  lanes: Lane[];
}

export function planOf({ isRunning, tabs, recordings }: SessionListing): Plan {
  const originMs = recordings.reduce((least, it) => Math.min(least, Date.parse(it.startedAt)), Infinity);
  const parts = recordings
    .map((recording): Part => {
      const fromMs = Date.parse(recording.startedAt) - originMs;
      return { ...recording, fromMs, toMs: fromMs + recording.durationMs };
    })
    .sort((left, right) => left.fromMs - right.fromMs || left.firstIndex - right.firstIndex);
  const durationMs = Math.ceil(parts.reduce((most, { toMs }) => Math.max(most, toMs), 0));
  const lanes = [...new Set(parts.map(({ tabId }) => tabId))].map((tabId, index): Lane => {
    const [own, name] = [parts.filter((part) => part.tabId === tabId), `Tab ${index + 1}`];
    const missing = tabs.find((tab) => tab.tabId === tabId)?.gaps ?? [];
    return { tabId, name, parts: own, gaps: missing.map((segments) => gapOf(segments, own, name)) };
  });
  return { originMs, durationMs, isRunning, parts, lanes };
}

function gapOf({ fromIndex, toIndex }: MissingSegments, parts: Part[], tabName: string): Gap {
  const before = parts.findLast(({ lastIndex }) => lastIndex < fromIndex);
  const after = parts.find(({ firstIndex }) => firstIndex > toIndex);
  const around = parts.find(({ firstIndex, lastIndex }) => firstIndex < fromIndex && toIndex < lastIndex);
  const fromMs = around?.fromMs ?? before?.toMs ?? after?.fromMs ?? 0;
  const toMs = Math.max(fromMs, around?.toMs ?? after?.fromMs ?? 0);
  const [from, to] = [formatTime(fromMs), formatTime(toMs)];
  const between = `${around ? "somewhere " : ""}between ${from} and ${to}`;
  const when = around || (before && after) ? between : before ? `after ${from}` : `before ${to}`;
  const detail = `${formatCount(toIndex - fromIndex + 1, "segment")} of ${tabName} never arrived, ${when}.`;
  return { fromMs, toMs, isWithinPart: around !== undefined, title: "A gap in the session", detail };
}

/** The part with a page that `part` goes on from, if no segment is missing since that one began. */
export function partLeadingTo({ parts, gaps }: Lane, part: Part): Part | undefined {
  let next = part;
  for (const before of parts.slice(0, parts.indexOf(part)).reverse()) {
    const hasGap = gaps.some(({ isWithinPart, fromMs }) => isWithinPart && fromMs === before.fromMs);
    if (hasGap || before.lastIndex + 1 !== next.firstIndex) return undefined;
    if (before.hasPage) return before;
    next = before;
  }
  return undefined;
}
