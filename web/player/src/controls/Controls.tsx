import { ChevronLeft, ChevronRight, FastForward, Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useClock, useStore, useViewing } from "../hooks";
import { withoutFailures } from "../model/coverage";
import { formatCount, formatTime } from "../model/format";
import { failuresAround } from "../model/markers";
import type { EventMark } from "../model/timeline";
import "./Controls.css";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

function Time(): ReactNode {
  const { clock } = useViewing();
  return (
    <span className="controls-time" role="timer" aria-label="Time">
      {useClock(({ atMs }) => formatTime(atMs))} <span className="muted">/ {formatTime(clock.durationMs)}</span>
    </span>
  );
}

function FailureStep({ failures, side }: { failures: EventMark[]; side: 0 | 1 }): ReactNode {
  const viewing = useViewing();
  useStore(viewing, (state) => state.selection);
  const failure = useClock(() => failuresAround(failures, viewing.moment())[side]);
  const label = side ? "Next failure" : "Previous failure";
  return (
    <button
      type="button"
      className="button quiet controls-icon"
      aria-label={label}
      title={label}
      aria-disabled={!failure}
      onClick={() => failure && viewing.open(failure.seq)}
    >
      {side ? <ChevronRight /> : <ChevronLeft />}
    </button>
  );
}

interface Props {
  failures: EventMark[] | undefined;
  /** The failures are only those near the playhead. */
  isWindowed?: boolean;
  children: ReactNode;
}

export function Controls({ failures, isWindowed, children }: Props): ReactNode {
  const { clock, recording } = useViewing();
  const playing = useClock((state) => state.playing);
  const speed = useClock((state) => state.speed);
  const skipsIdle = useClock((state) => state.skipsIdle);
  return (
    <div className="controls">
      <button
        type="button"
        className="button primary controls-icon"
        aria-label={playing ? "Pause" : "Play"}
        title={`${playing ? "Pause" : "Play"} (Space)`}
        onClick={() => clock.toggle()}
      >
        {playing ? <Pause fill="currentColor" /> : <Play fill="currentColor" />}
      </button>
      <Time />
      <select
        className="button"
        aria-label="Speed"
        value={speed}
        onChange={(event) => clock.update({ speed: Number(event.target.value) })}
      >
        {SPEEDS.map((option) => (
          <option key={option} value={option}>
            {option}×
          </option>
        ))}
      </select>
      <button
        type="button"
        className="button quiet"
        aria-pressed={skipsIdle}
        onClick={() => clock.update({ skipsIdle: !skipsIdle })}
      >
        <FastForward />
        Skip idle
      </button>
      {failures && (
        <div className="controls-failures" role="group" aria-label="Failures">
          <FailureStep failures={failures} side={0} />
          <span className={failures.length ? "badge danger" : "badge"}>
            {isWindowed && "Nearby: "}
            {failures.length ? formatCount(failures.length, "failure") : withoutFailures(recording.coverage)}
          </span>
          <FailureStep failures={failures} side={1} />
        </div>
      )}
      {children}
    </div>
  );
}
