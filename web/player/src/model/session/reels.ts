import type { Recording } from "@playhead/recording";
import { type Blanks, type Reason, replayBlanks } from "../blanks";
import { outlineOf } from "../outline";
import type { Reel } from "../viewing";
import { forStage, isForStage } from "./merge";
import { type Lane, type Part, partLeadingTo, type Plan } from "./plan";

export interface SessionReel extends Reel {
  blanks: Blanks;
  /** What it was made from. */
  sources: unknown[];
}

const NOT_OPEN: Reason = { title: "This tab is not open yet", detail: "Its recording starts later in the session." };
const NO_SNAPSHOT: Reason = { title: "No picture of this tab", detail: "No snapshot of its page has come by then." };
const REJECTED: Reason = { title: "This part was rejected", detail: "The server could not store it safely." };
const UNREADY: Reason = { title: "This part is not ready", detail: "The server is redacting it. It shows when done." };

/** Why a tab has no picture at that time, as far as the list of recordings tells. `base` should have the snapshot. */
export function listedBlankAt(lane: Lane, base: Part | undefined, atMs: number): Reason | undefined {
  const gap = lane.gaps.find(({ isWithinPart, fromMs, toMs }) => !isWithinPart && fromMs < atMs && atMs < toMs);
  if (gap) return gap;
  if (!base) return atMs < (lane.parts[0]?.fromMs ?? 0) ? NOT_OPEN : NO_SNAPSHOT;
  return base.isReadable ? undefined : base.state === "rejected" ? REJECTED : UNREADY;
}

/** Gives `former` if that was made from the same. Absent while a recording has not been read. */
export function reelOf(
  plan: Plan,
  lane: Lane,
  parts: Part[],
  recordingOf: (part: Part) => Recording | undefined,
  former: SessionReel | undefined,
): SessionReel | undefined {
  const reads = parts.flatMap((part) => {
    const recording = recordingOf(part);
    return recording ? { part, recording } : [];
  });
  const [first] = parts;
  if (!first || reads.length < parts.length) return undefined;
  const sources = [plan, ...reads.map(({ recording }) => recording)];
  if (former?.sources.length === sources.length && sources.every((it, index) => it === former.sources[index]))
    return former;

  const shown = reads.filter(({ recording }) => recording.events.some(isForStage));
  const next = lane.parts.slice(lane.parts.indexOf(first) + 1).find(({ hasPage }) => hasPage);
  const recording = forStage(shown, next?.fromMs ?? plan.durationMs);
  const outline = outlineOf(recording);
  const nameOf = ({ id, fromMs }: Part): string => `${id}@${fromMs}`;
  const [key, before] = [shown.map(({ part }) => nameOf(part)).join(), partLeadingTo(lane, first)];
  const blanks = replayBlanks(recording, outline);
  return { key, follows: before && nameOf(before), recording, outline, blanks, sources };
}
