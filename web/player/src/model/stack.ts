import { joinKnown } from "./format";
import type { StackFrame } from "./lookups";

/** Fewer library frames in a row take no more room than the line that would fold them. */
const LEAST_FOLDED = 2;

/** Frames that follow each other in a stack. */
export interface FrameRun {
  /** The place of its first in the stack. */
  start: number;
  frames: StackFrame[];
  isFolded: boolean;
}

export function functionOfFrame(frame: StackFrame): string {
  return (frame.original ?? frame).function || "(anonymous)";
}

/** The original file and line where they are known. */
export function placeOfFrame({ original, url, line, column }: StackFrame): string {
  return original ? `${original.file}:${original.line}` : joinKnown([url, line?.toString(), column?.toString()], ":");
}

/** Whether a source map could tell more than is known. */
export function lacksMap({ original, line, column }: StackFrame): boolean {
  return original === null && line !== null && column !== null;
}

/** Folds each run of library frames, except for the frame that tells where to look. */
export function runsOf(frames: StackFrame[], culprit: number | null): FrameRun[] {
  const runs: FrameRun[] = [];
  frames.forEach((frame, start) => {
    const [isFolded, last] = [frame.original?.isLibrary === true && start !== culprit, runs.at(-1)];
    if (last?.isFolded === isFolded) last.frames.push(frame);
    else runs.push({ start, frames: [frame], isFolded });
  });
  return runs.map((run) => ({ ...run, isFolded: run.isFolded && run.frames.length >= LEAST_FOLDED }));
}
