import type { Ticked } from "../storage/database";
import { type Edits, isEdited, showsMore } from "../video/edits";

/** A tick is for what the tester saw, and does not outlast a change of edits that shows more. */
export function ticksLost(before: Edits, after: Edits, durationMs: number): Ticked {
  if (showsMore(before, after, durationMs)) return { videoTick: false, imagesTick: false };
  // The first edit drops the DOM replay, without which the server redacts no screenshot.
  return isEdited(after) && !isEdited(before) ? { imagesTick: false } : {};
}
