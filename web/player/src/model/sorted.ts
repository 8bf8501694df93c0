export interface Span {
  fromMs: number;
  toMs: number;
}

/** How many items pass a test that all of the first pass, and none of the rest. */
export function countWhile<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function countUntil(items: readonly { atMs: number }[], atMs: number): number {
  return countWhile(items, (item) => item.atMs <= atMs);
}

export function lastUntil<T extends { atMs: number }>(items: readonly T[], atMs: number): T | undefined {
  return items[countUntil(items, atMs) - 1];
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** Joins spans that overlap, or are at most `withinMs` apart. They are given in order of start. */
export function joinSpans(spans: readonly Span[], withinMs: number): Span[] {
  const joined: Span[] = [];
  for (const { fromMs, toMs } of spans) {
    const last = joined.at(-1);
    if (last && fromMs - last.toMs <= withinMs) last.toMs = Math.max(last.toMs, toMs);
    else joined.push({ fromMs, toMs });
  }
  return joined;
}
