import { type Span, clamp } from "./sorted";
import { requestAt } from "./requests";
import type { Entry } from "./timeline";

export const PAGE_SIZE = 100;

export interface Page {
  /** Indexes: `from` is on the page, and `to` is not. */
  from: number;
  to: number;
  count: number;
}

/** The page that holds `index`, or the nearest one. */
export function pageAround(index: number, count: number, size: number = PAGE_SIZE): Page {
  const from = Math.floor(clamp(index, 0, count - 1) / size) * size;
  return { from, to: Math.min(from + size, count), count };
}

/** The time that a page's waterfall spans. A request that has not ended runs until `untilMs`. */
export function waterfallSpan(entries: Entry[], untilMs: number): Span {
  const span = { fromMs: Infinity, toMs: 0 };
  for (const { exchange } of entries) {
    if (!exchange) continue;
    const { startMs, endMs } = requestAt(exchange, untilMs);
    span.fromMs = Math.min(span.fromMs, startMs);
    span.toMs = Math.max(span.toMs, endMs ?? untilMs);
  }
  return span.fromMs > span.toMs ? { fromMs: 0, toMs: 0 } : span;
}
