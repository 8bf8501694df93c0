import type { Input, Summary } from "@playhead/client";

/** A smaller recording comes whole about as soon. */
const LEAST_EVENTS = 5000;
const OPENING_EVENTS = 50;

type Opening = Input<"recordings.events"> | undefined;

/** The input of `recordings.events` for a recording's first frame, if it is large. */
export function openingOfLarge({ id, state, eventCount }: { id: string; state: string; eventCount: number }): Opening {
  return state === "indexed" && eventCount >= LEAST_EVENTS ? { recordingId: id, limit: OPENING_EVENTS } : undefined;
}

/** The same, unless the page opens on something else. */
export function openingOf(summary: Summary): Opening {
  const query = new URLSearchParams(location.search);
  return summary.video || query.has("t") || query.has("seq") ? undefined : openingOfLarge(summary);
}

const LONGEST_WAIT_MS = 3000;
let release = (): void => undefined;

/** Parsing a large recording holds the page up, so one that was read ahead waits for its opening to be drawn. */
export function afterOpening(): Promise<void> {
  return new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
}

/** The opening is drawn, or there will be none. */
export function endOpening(): void {
  release();
}
