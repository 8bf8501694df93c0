import { useEffect } from "react";
import { useStore } from "../hooks";
import type { Clock } from "../model/clock";

const STEP_MS = 1000;
const LONG_STEP_MS = 10_000;
/** After a stall, or in a hidden tab, the playhead goes on from where it was. */
const LONGEST_TICK_MS = 250;
const CONTROLS = "input, textarea, select, button, a[href], summary, [contenteditable], [tabindex='0'], [role=dialog]";
/** Space has no other use on these. */
const INDIFFERENT_TO_SPACE = ".seek input, .feed-tabs [aria-selected=true], .feed-row[aria-current=true]";

/** Seeks on a left or right arrow, further with Shift. */
export function seekByKey(clock: Clock, event: KeyboardEvent): void {
  const direction = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? -1 : 0;
  if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  clock.seek(clock.state.atMs + direction * (event.shiftKey ? LONG_STEP_MS : STEP_MS));
}

function onPageKey(clock: Clock, event: KeyboardEvent): void {
  if (event.defaultPrevented || !(event.target instanceof Element) || document.querySelector("dialog[open]")) return;
  const control = event.target.closest(CONTROLS);
  if (!control || control.matches(".stage-toggle, .controls button")) seekByKey(clock, event);
  if (control && !control.matches(INDIFFERENT_TO_SPACE)) return;
  if (event.key !== " " || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) clock.toggle();
}

/** Runs the clock while it plays, and gives it the page's keys. */
export function usePlayback(clock: Clock, takesKeys: boolean): void {
  const isPlaying = useStore(clock, (state) => state.playing);
  useEffect(() => {
    if (!isPlaying) return;
    let last: number | undefined;
    let request = requestAnimationFrame(function tick(now) {
      request = requestAnimationFrame(tick);
      clock.tick(Math.min(now - (last ?? now), LONGEST_TICK_MS));
      last = now;
    });
    return () => cancelAnimationFrame(request);
  }, [clock, isPlaying]);

  useEffect(() => {
    if (!takesKeys) return;
    const listener = (event: KeyboardEvent): void => onPageKey(clock, event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [clock, takesKeys]);
}
