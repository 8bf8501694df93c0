// Only the recorder, among the page's own scripts, knows the replay's node ids. The content script asks it for boxes.

import type { BoxWatch } from "@playhead/capture/page";
import type { BoxStep } from "../messages";

/** Gives what the recorder's watch gave. The page could have changed it. */
export function askForBoxes(channel: string, step: BoxStep, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    const options = { once: true, signal };
    addEventListener(`${channel}:boxes:${step}`, (event) => resolve((event as CustomEvent).detail), options);
    dispatchEvent(new CustomEvent(`${channel}:boxes`, { detail: step }));
  });
}

export function answerWithBoxes(channel: string, watch: BoxWatch, emit: (name: string, detail: unknown) => void): void {
  addEventListener(`${channel}:boxes`, async (event) => {
    const step = (event as CustomEvent<BoxStep>).detail;
    // A page that cannot be measured still gets its screenshot.
    const answer = await (async () => watch[step]())().catch(() => {});
    emit(`${channel}:boxes:${step}`, answer);
  });
}
