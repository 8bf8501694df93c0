import { formatTime } from "@playhead/player";
import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { type Edits, keptOf, moveEnd, type Span } from "../video/edits";
import { drag } from "./drag";
import "./TrimHandles.css";

const STEPS_MS: Record<string, number> = { ArrowLeft: -100, ArrowRight: 100, Home: -Infinity, End: Infinity };
const WITH_SHIFT = 10;

interface Props {
  edits: Edits;
  durationMs: number;
  onChange(edits: Edits): void;
  onSeek(atMs: number): void;
}

export function TrimHandles({ edits, durationMs, onChange, onSeek }: Props): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  const kept = keptOf(edits, durationMs);
  const percent = (ms: number): string => `${(100 * ms) / durationMs}%`;
  const removed = [0, ...kept.map(({ toMs }) => toMs)].map((fromMs, index) => ({
    fromMs,
    toMs: kept[index]?.fromMs ?? durationMs,
  }));

  const handleOf = (span: Span, index: number, end: keyof Span): ReactNode => {
    const move = (atMs: number): void => {
      const moved = moveEnd(edits, index, end, atMs, durationMs);
      onChange(moved);
      onSeek(keptOf(moved, durationMs)[index]?.[end] ?? 0);
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const stepMs = STEPS_MS[event.key];
      if (stepMs === undefined) return;
      event.preventDefault();
      move(span[end] + stepMs * (event.shiftKey ? WITH_SHIFT : 1));
    };
    return (
      <div
        key={`${index} ${end}`}
        className="trim-handle"
        data-end={end}
        style={{ left: percent(span[end]) }}
        role="slider"
        tabIndex={0}
        aria-label={`${end === "fromMs" ? "Start" : "End"} of part ${index + 1}`}
        aria-valuemin={0}
        aria-valuemax={durationMs}
        aria-valuenow={span[end]}
        aria-valuetext={formatTime(span[end])}
        onKeyDown={onKeyDown}
        onPointerDown={(press) =>
          drag(press, bar.current, (now, start) => move(span[end] + (now.x - start.x) * durationMs))
        }
      />
    );
  };
  return (
    <div ref={bar} className="trim">
      {removed.map(({ fromMs, toMs }, index) => (
        <div key={index} className="trim-removed" style={{ left: percent(fromMs), width: percent(toMs - fromMs) }} />
      ))}
      {kept.flatMap((span, index) => [handleOf(span, index, "fromMs"), handleOf(span, index, "toMs")])}
    </div>
  );
}
