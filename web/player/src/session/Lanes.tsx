import { Pin } from "lucide-react";
import { type MouseEvent, type ReactNode, memo } from "react";
import { useClock } from "../hooks";
import { formatTime } from "../model/format";
import type { Lane } from "../model/session/plan";
import type { SessionViewing } from "../model/session/viewing";
import { joinSpans } from "../model/sorted";
import { percentOf, stretchStyle } from "../seek/scale";
import "./Lanes.css";

/** Recordings that are closer than this are drawn as one bar. */
const JOINED_PX = 3;

interface BarsProps {
  lane: Lane;
  durationMs: number;
  width: number;
}

const Bars = memo(function Bars({ lane: { parts, gaps }, durationMs, width }: BarsProps): ReactNode {
  const whole = { fromMs: 0, toMs: durationMs };
  const unreadable = parts.filter(({ isReadable }) => !isReadable);
  return Object.entries({ recorded: parts, unreadable, gap: gaps }).flatMap(([kind, spans]) =>
    joinSpans(spans, (durationMs * JOINED_PX) / width).map((span, index) => (
      <span key={kind + index} data-bar={kind} style={stretchStyle(span, whole)} />
    )),
  );
});

function Playhead({ durationMs }: { durationMs: number }): ReactNode {
  const atMs = useClock((state) => state.atMs);
  return <span className="lane-playhead" style={{ left: `${percentOf(atMs, { fromMs: 0, toMs: durationMs })}%` }} />;
}

/** A row for each browser tab, on the seek bar's scale, which is `width` pixels wide. */
export function Lanes({ viewing, width }: { viewing: SessionViewing; width: number }): ReactNode {
  const { clock, plan, pinnedTabId } = viewing;
  const shown = useClock(({ atMs }) => viewing.laneAt(atMs));
  const seek = ({ clientX, currentTarget }: MouseEvent): void =>
    clock.seek(((clientX - currentTarget.getBoundingClientRect().left) / width) * plan.durationMs);
  return (
    <ul className="lanes" aria-label="Browser tabs">
      {plan.lanes.map((lane) => {
        const [isPinned, first] = [lane.tabId === pinnedTabId, lane.parts[0]];
        const [from, to] = [formatTime(first?.fromMs ?? 0), formatTime(lane.parts.at(-1)?.toMs ?? 0)];
        return (
          <li key={lane.tabId} aria-current={lane === shown}>
            <button
              type="button"
              className="button quiet"
              aria-label={`Pin ${lane.name}`}
              aria-pressed={isPinned}
              title={isPinned ? "Follow the tab in use again" : "Keep the picture on this tab"}
              onClick={() => viewing.pin(isPinned ? undefined : lane.tabId)}
            >
              <Pin fill={isPinned ? "currentColor" : "none"} />
              {lane.name}
            </button>
            <div
              className="lane-track"
              role="img"
              aria-label={`Recorded from ${from} to ${to}`}
              title={`Opened at ${first?.url}`}
              style={{ width }}
              onClick={seek}
            >
              <Bars lane={lane} durationMs={plan.durationMs} width={width} />
              {lane === shown && <Playhead durationMs={plan.durationMs} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
