import type { PointerEvent as PressEvent } from "react";
import type { Place } from "../messages";
import { clamp } from "../video/edits";

/** Follows a press until its release. Places run from 0 to 1 across `area`. */
export function drag(press: PressEvent, area: Element | null, onMove: (now: Place, start: Place) => void): void {
  if (press.button !== 0 || !area) return;
  press.stopPropagation();
  const placeOf = ({ clientX, clientY }: { clientX: number; clientY: number }): Place => {
    const { left, top, width, height } = area.getBoundingClientRect();
    return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
  };
  const [start, stopper, target] = [placeOf(press), new AbortController(), press.currentTarget as HTMLElement];
  target.setPointerCapture(press.pointerId);
  target.addEventListener("pointermove", (event) => onMove(placeOf(event), start), { signal: stopper.signal });
  target.addEventListener("lostpointercapture", () => stopper.abort(), { signal: stopper.signal });
}
