import { type ReactNode, useMemo, useRef, useState } from "react";
import { seekByKey } from "../controls/usePlayback";
import { useClock, useSize, useViewing } from "../hooks";
import type { Blank } from "../model/blanks";
import { formatTime } from "../model/format";
import { type Mark, pointMarks } from "../model/markers";
import { ticksOf } from "../model/ruler";
import { type Span, clamp } from "../model/sorted";
import type { Timeline } from "../model/timeline";
import type { PlayerProps } from "../types";
import { Markers } from "./Markers";
import { percentOf, stretchStyle } from "./scale";
import "./SeekBar.css";

const TICK_SPACING_PX = 80;
/** Where idle stretches always show, narrower ones would only make the bar look broken. */
const NARROWEST_IDLE_PX = 5;

interface Props extends Pick<PlayerProps, "points" | "onOpenPoint" | "overSeekBar"> {
  timeline: Timeline | undefined;
  blanks: Blank[];
  /** Marked at all times. Without them, the timeline's are marked while they are skipped. */
  idle?: Span[];
  /** Goes below the ruler, and is given the width of the scale in pixels. */
  below?: (width: number) => ReactNode;
}

function Slider({ whole }: { whole: Span }): ReactNode {
  const { clock } = useViewing();
  const atMs = useClock((state) => state.atMs);
  const [pointedMs, setPointedMs] = useState<number>();
  return (
    <>
      <div className="seek-played" style={stretchStyle({ fromMs: 0, toMs: atMs }, whole)} />
      <input
        type="range"
        aria-label="Seek"
        aria-valuetext={`${formatTime(atMs)} of ${formatTime(whole.toMs)}`}
        max={whole.toMs}
        value={Math.round(atMs)}
        onChange={(event) => clock.seek(event.target.valueAsNumber)}
        onKeyDown={(event) => seekByKey(clock, event.nativeEvent)}
        onPointerMove={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          setPointedMs(clamp((clientX - left) / width, 0, 1) * whole.toMs);
        }}
        onPointerLeave={() => setPointedMs(undefined)}
      />
      <div className="seek-playhead" style={{ left: `${percentOf(atMs, whole)}%` }} />
      {pointedMs !== undefined && (
        <span className="seek-pointed" aria-hidden style={{ left: `${percentOf(pointedMs, whole)}%` }}>
          {formatTime(pointedMs)}
        </span>
      )}
    </>
  );
}

export function SeekBar({ timeline, blanks, points, onOpenPoint, overSeekBar, below, ...props }: Props): ReactNode {
  const viewing = useViewing();
  const element = useRef<HTMLDivElement>(null);
  const { width } = useSize(element);
  const whole = { fromMs: 0, toMs: viewing.clock.durationMs };
  const pins = useMemo(() => pointMarks(points ?? []), [points]);
  const skipsIdle = useClock((state) => state.skipsIdle);
  const stretches = props.idle ?? (skipsIdle ? timeline?.idle : []);
  const leastPx = skipsIdle ? 1 : NARROWEST_IDLE_PX;
  const idle = stretches?.filter(({ fromMs, toMs }) => (toMs - fromMs) * width >= whole.toMs * leastPx);
  const choose = (mark: Mark): void => {
    if (mark.kind !== "point") return viewing.open(mark.seq);
    viewing.show({ atMs: mark.atMs });
    onOpenPoint?.(mark.point);
  };
  const lane = { whole, width, onChoose: choose };
  return (
    <div ref={element} className="seek">
      {pins.length > 0 && <Markers label="Points" marks={pins} {...lane} />}
      <Markers label="Markers" marks={timeline?.marks} {...lane} />
      <div className="seek-track">
        <Slider whole={whole} />
        {idle?.map((it) => (
          <div key={it.fromMs} className="seek-idle" style={stretchStyle(it, whole)} />
        ))}
        {blanks.map((blank, index) => (
          <div
            key={index}
            className="seek-blank"
            role="img"
            aria-label={blank.detail}
            style={stretchStyle(blank, whole)}
          />
        ))}
      </div>
      <div className="seek-ruler muted" aria-hidden>
        {ticksOf(whole.toMs, width / TICK_SPACING_PX).map(({ atMs, label }) => (
          <span key={atMs} style={{ left: `${percentOf(atMs, whole)}%` }}>
            {label}
          </span>
        ))}
      </div>
      {below?.(width)}
      {overSeekBar}
    </div>
  );
}
