import type { CSSProperties } from "react";
import { type Span, clamp } from "../model/sorted";

/** Everything on one bar is placed by this, so that it shares one scale. */
export function percentOf(atMs: number, { fromMs, toMs }: Span): number {
  return toMs > fromMs ? clamp((atMs - fromMs) / (toMs - fromMs), 0, 1) * 100 : 0;
}

export function stretchStyle({ fromMs, toMs }: Span, whole: Span): CSSProperties {
  const left = percentOf(fromMs, whole);
  return { left: `${left}%`, width: `${Math.max(0, percentOf(toMs, whole) - left)}%` };
}
