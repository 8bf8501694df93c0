import { FastForward } from "lucide-react";
import type { ReactNode } from "react";
import { useClock, useViewing } from "../hooks";
import { formatTime } from "../model/format";

/** A shorter stretch is over before one could press the button. */
const SHORTEST_OFFERED_MS = 10_000;

/** Tells a still picture from a stuck one, and leads to the end of the wait. */
export function IdleChip(): ReactNode {
  const { clock } = useViewing();
  const stretch = useClock(({ atMs }) => clock.idleAt(atMs));
  if (!stretch || stretch.toMs - stretch.fromMs < SHORTEST_OFFERED_MS) return null;
  return (
    <button type="button" className="button session-idle" onClick={() => clock.seek(stretch.toMs)}>
      <FastForward />
      Idle: skip to {formatTime(stretch.toMs)}
    </button>
  );
}
