import type { Point } from "./plot";

/** Buckets of days and of months differ in length, so a step counts as one period up to this ratio. */
const LONGEST_STEP = 1.5;
/** Times that fall on whole seconds are taken for the starts of periods. */
const SECOND_MS = 1000;

/** Breaks each line where a period has no row, so that it does not run on as if there were a value. */
export function withEmptyPeriods(points: Point[]): Point[] {
  const times = [...new Set(points.map(({ x }) => Number(x)))].sort((one, other) => one - other);
  if (!(points[0]?.x instanceof Date) || times.some((time) => time % SECOND_MS !== 0)) return points;
  const period = Math.min(...times.slice(1).map((time, index) => time - (times[index] ?? time)));
  const latest = new Map<string, number>();
  return points
    .toSorted((one, other) => Number(one.x) - Number(other.x))
    .flatMap((point) => {
      const before = latest.get(point.series) ?? Number(point.x);
      latest.set(point.series, Number(point.x));
      const isAfterGap = Number(point.x) - before > period * LONGEST_STEP;
      return isAfterGap ? [{ ...point, x: new Date(before + period), y: NaN }, point] : [point];
    });
}
