import type { Moment, Point } from "./moment";
import { cut, formatCount, formatTime, joinKnown } from "./format";
import { countUntil, countWhile } from "./sorted";
import { summaryOf } from "./summary";
import type { EventMark } from "./timeline";

export type Mark = EventMark | { kind: "point"; atMs: number; point: Point };
export type MarkKind = Mark["kind"];

export const KIND_NAMES: Record<MarkKind, string> = {
  failure: "Failure",
  run: "Run",
  activity: "Action",
  console: "Console",
  network: "Network",
  performance: "Performance",
  point: "Point",
};
export const KINDS = Object.keys(KIND_NAMES) as MarkKind[];

const LONGEST_LABEL = 120;

/** Marks that are too close to tell apart, or one alone. */
export interface Group {
  /** That of the first. */
  atMs: number;
  marks: Mark[];
  /** Only of the kinds that it holds, failures first. */
  counts: [MarkKind, number][];
}

export function pointMarks(points: Point[]): Mark[] {
  return points.map((point): Mark => ({ kind: "point", atMs: point.atMs, point })).sort((a, b) => a.atMs - b.atMs);
}

/** Groups start more than `spacingMs` apart. */
export function groupMarks(all: Mark[], spacingMs: number): Group[] {
  const groups: Group[] = [];
  for (let from = 0, first = all[0]; first; first = all[from]) {
    const marks = all.slice(from, Math.max(from + 1, countUntil(all, first.atMs + spacingMs)));
    const tally = new Map(KINDS.map((kind) => [kind, 0]));
    for (const { kind } of marks) tally.set(kind, (tally.get(kind) ?? 0) + 1);
    groups.push({ atMs: first.atMs, marks, counts: [...tally].filter(([, count]) => count > 0) });
    from += marks.length;
  }
  return groups;
}

export function markText(mark: Mark): string {
  if (mark.kind === "point") return cut(mark.point.label, LONGEST_LABEL);
  const { title, status, text } = summaryOf(mark.entry, mark.atMs);
  return cut(joinKnown([title, mark.kind === "failure" ? status : undefined, text]), LONGEST_LABEL);
}

export function groupLabel({ atMs, marks, counts }: Group): string {
  const [first, time] = [marks[0], formatTime(atMs)];
  if (first && marks.length === 1) return `${KIND_NAMES[first.kind]}: ${markText(first)}, at ${time}`;
  if (first?.kind === "point")
    return `Point: ${marks.slice(0, 3).map(markText).join("; ")} (${marks.length} from ${time})`;
  const parts = counts.map(([kind, count]) =>
    kind === "failure" || kind === "activity"
      ? formatCount(count, KIND_NAMES[kind].toLowerCase())
      : `${formatCount(count)} ${kind}`,
  );
  return `${formatCount(marks.length, "event")} from ${time}: ${parts.join(", ")}`;
}

/** The failures before and after a moment. Its `seq` orders those of equal time. */
export function failuresAround(failures: EventMark[], { atMs, seq }: Moment): [EventMark?, EventMark?] {
  const before = countWhile(failures, (it) => (seq === undefined ? it.atMs < atMs : it.seq < seq));
  const isOpen = seq !== undefined && failures[before]?.seq === seq;
  return [failures[before - 1], failures[isOpen ? before + 1 : before]];
}
