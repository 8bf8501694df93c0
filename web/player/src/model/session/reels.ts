import type { Recording } from "@playhead/recording";
import { type Blanks, type Reason, replayBlanks } from "../blanks";
import { outlineOf } from "../outline";
import type { Reel } from "../viewing";
import { forStage } from "./merge";
import { type Lane, type Part, partLeadingTo, type Plan } from "./plan";
import { pictureParts } from "./window";

export interface SessionReel extends Reel {
  blanks: Blanks;
  /** What it was made from. */
  sources: unknown[];
}

const NOT_OPEN: Reason = { title: "This tab is not open yet", detail: "Its recording starts later in the session." };
const REJECTED: Reason = { title: "This part was rejected", detail: "The server could not store it safely." };
const UNREADY: Reason = { title: "This part is not ready", detail: "The server is redacting it. It shows when done." };

/** Why a tab has no picture at that time, as far as the list of recordings tells. */
export function listedBlankAt(lane: Lane, atMs: number): Reason | undefined {
  const gap = lane.gaps.find(({ isWithinPart, fromMs, toMs }) => !isWithinPart && fromMs < atMs && atMs < toMs);
  if (gap) return gap;
  const parts = pictureParts(lane, atMs);
  const unreadable = parts.find(({ isReadable }) => !isReadable);
  if (unreadable) return unreadable.state === "rejected" ? REJECTED : UNREADY;
  return parts.length === 0 ? NOT_OPEN : undefined;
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
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last || reads.length < parts.length) return undefined;
  const sources = [plan, ...reads.map(({ recording }) => recording)];
  if (former?.sources.length === sources.length && sources.every((it, index) => it === former.sources[index]))
    return former;

  const recording = forStage(reads, lane.parts[lane.parts.indexOf(last) + 1]?.fromMs ?? plan.durationMs);
  const outline = outlineOf(recording);
  const keyOf = (parts: Part[]): string => parts.map(({ id, fromMs }) => `${id}@${fromMs}`).join();
  const before = partLeadingTo(lane, first);
  const follows = before && keyOf([before]);
  return { key: keyOf(parts), follows, recording, outline, blanks: replayBlanks(recording, outline), sources };
}
