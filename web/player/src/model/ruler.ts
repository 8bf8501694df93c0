import { formatTime } from "./format";

const SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30];
const MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 360, 720];
const STEPS_MS = [...SECONDS.map((it) => it * 1000), ...MINUTES.map((it) => it * 60_000)];

export interface Tick {
  atMs: number;
  label: string;
}

/** Round times, at most `most` steps of them. None is so near the end that its label would pass it. */
export function ticksOf(durationMs: number, most: number): Tick[] {
  const stepMs = STEPS_MS.find((it) => durationMs / it <= most);
  if (!stepMs) return [];
  const lastMs = durationMs - durationMs / most / 2;
  return Array.from({ length: Math.floor(lastMs / stepMs) + 1 }, (_, index) => {
    const time = formatTime(index * stepMs);
    return { atMs: index * stepMs, label: stepMs < 1000 ? time : time.replace(/\.0$/, "") };
  });
}
