import type { Recording, RecordingEvent } from "@playhead/recording";
import { Duplicates, isError } from "./console";
import { idleStretches } from "./idle";
import { type Exchange, Exchanges, failingPhase } from "./requests";
import { hasFailed, isMilestone } from "./run";
import { type Span, countWhile } from "./sorted";
import { type Work, visitEach } from "./work";

export const TABS = ["everything", "run", "activity", "console", "network", "performance", "environment"] as const;
export type Tab = (typeof TABS)[number];
export type Channel = Exclude<Tab, "everything">;

/** The environment is no event, and comes before all of them. */
export const ENVIRONMENT_SEQ = -1;

/** A row of the feed: one event, or a request with all its phases. */
export interface Entry {
  channel: Channel;
  /** These three are of its first event. */
  seq: number;
  atMs: number;
  data: unknown;
  exchange?: Exchange;
  /** The page's own report of an exception that the debugger reported too. */
  isDuplicate?: boolean;
}

export type Lists = Record<Tab, Entry[]>;

/** An event on the seek bar. That of a failed request is the phase that shows the failure. */
export interface EventMark {
  kind: Exclude<Channel, "environment"> | "failure";
  seq: number;
  atMs: number;
  entry: Entry;
}

export interface Timeline {
  lists: Lists;
  marks: EventMark[];
  failures: EventMark[];
  idle: Span[];
  /** Absent for a replay event. */
  entryOf(seq: number): Entry | undefined;
}

export function emptyLists(): Lists {
  return { everything: [], run: [], activity: [], console: [], network: [], performance: [], environment: [] };
}

export function addEntry(lists: Lists, entry: Entry): void {
  lists.everything.push(entry);
  lists[entry.channel].push(entry);
}

export function* buildTimeline({ events, environment, durationMs }: Recording): Work<Timeline> {
  const [lists, exchanges, duplicates] = [emptyLists(), new Exchanges(), new Duplicates()];
  /** By `seq`, that of the event's entry. */
  const firstSeqs = new Int32Array(events.length);
  addEntry(lists, { channel: "environment", seq: ENVIRONMENT_SEQ, atMs: 0, data: environment });
  yield* visitEach(events, (event) => {
    const { type, seq, atMs, data } = event;
    const exchange = type === "network" ? exchanges.add(event) : undefined;
    firstSeqs[seq] = exchange?.phases[0].seq ?? seq;
    if (type !== "replay" && firstSeqs[seq] === seq) addEntry(lists, { channel: type, seq, atMs, data, exchange });
    if (type === "console" && isError(data)) duplicates.add(event);
  });

  const failing = new Set<number>();
  yield* visitEach(lists.everything, (entry) => {
    entry.isDuplicate = duplicates.seqs.has(entry.seq);
    const isNewError = entry.channel === "console" && isError(entry.data) && !entry.isDuplicate;
    const failure =
      isNewError || (entry.channel === "run" && hasFailed(entry.data))
        ? entry
        : entry.exchange && failingPhase(entry.exchange);
    if (failure) failing.add(failure.seq);
  });

  const entryOf = (seq: number): Entry | undefined => {
    const first = firstSeqs[seq] ?? seq;
    const entry = lists.everything[countWhile(lists.everything, (it) => it.seq < first)];
    return entry?.seq === first ? entry : undefined;
  };
  const [marks, failures]: [EventMark[], EventMark[]] = [[], []];
  yield* visitEach(events, ({ type, seq, atMs }: RecordingEvent) => {
    const entry = entryOf(seq);
    if (!entry || type === "replay" || (entry.seq !== seq && !failing.has(seq))) return;
    if (type === "run" && !isMilestone(entry.data)) return;
    const mark: EventMark = { kind: failing.has(seq) ? "failure" : type, seq, atMs, entry };
    marks.push(mark);
    if (mark.kind === "failure") failures.push(mark);
  });
  return { lists, marks, failures, entryOf, idle: yield* idleStretches(events, failing, durationMs) };
}
