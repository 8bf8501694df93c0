import type { ReactNode } from "react";
import { formatTime } from "../model/format";
import { type Exchange, requestAt } from "../model/requests";
import type { Span } from "../model/sorted";
import { stretchStyle } from "../seek/scale";
import "./Waterfall.css";

/** Pale while the request waits, and solid while its answer arrives. */
export function Waterfall({ exchange, span, untilMs }: { exchange: Exchange; span: Span; untilMs: number }): ReactNode {
  const { startMs, respondedMs, endMs, isFailure } = requestAt(exchange, untilMs);
  const toMs = endMs ?? untilMs;
  const answeredMs = respondedMs ?? (endMs === undefined ? undefined : startMs);
  return (
    <span className="waterfall" data-kind={isFailure ? "failure" : "network"}>
      <span className="waterfall-whole" style={stretchStyle({ fromMs: startMs, toMs }, span)} />
      {answeredMs !== undefined && <span style={stretchStyle({ fromMs: answeredMs, toMs }, span)} />}
    </span>
  );
}

export function WaterfallHead({ span, namesTabs }: { span: Span; namesTabs: boolean }): ReactNode {
  return (
    <div className="waterfall-head muted">
      <span className="feed-row-time">Time</span>
      {namesTabs && <span className="feed-row-tab">Tab</span>}
      <span className="feed-row-title">Method</span>
      <span className="waterfall-address">URL</span>
      <span>Status</span>
      <span className="feed-row-measure">Duration</span>
      <span className="waterfall-scale">
        <span>{formatTime(span.fromMs)}</span> <span>{formatTime(span.toMs)}</span>
      </span>
    </div>
  );
}
