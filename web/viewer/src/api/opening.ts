import type { Input, Summary } from "@playhead/client";

/** A smaller recording comes whole about as soon. */
const LEAST_EVENTS = 5000;
const OPENING_EVENTS = 50;

/** The input of `recordings.events` for a large recording's first frame, unless the page opens on something else. */
export function openingOf({ id, state, video, eventCount }: Summary): Input<"recordings.events"> | undefined {
  const query = new URLSearchParams(location.search);
  if (state !== "indexed" || video || eventCount < LEAST_EVENTS || query.has("t") || query.has("seq")) return undefined;
  return { recordingId: id, limit: OPENING_EVENTS };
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
