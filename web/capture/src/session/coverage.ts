import type { Coverage } from "@playhead/recording";
import { cut } from "../json";

const MAX_DETAIL_CHARS = 500;

export type Channel =
  "replay" | "console" | "network" | "capture" | "navigation" | "debugger" | "annotations" | "video";

/** Until a snapshot arrives and a debugger is attached. */
export const FIRST_COVERAGE: Coverage[] = [
  { channel: "replay", status: "unavailable", detail: "No snapshot of the page arrived." },
  { channel: "console", status: "partial", detail: "No debugger: only the page's own calls and errors are seen." },
  { channel: "network", status: "partial", detail: "No debugger: only the timings of the page's resources are seen." },
];

export const REPLAY_DETAIL = "Frames, canvas, fonts and the values of secret fields are not recorded.";

export function withCoverage(all: Coverage[], channel: Channel, status: string, detail: string): Coverage[] {
  const entry = { channel, status, detail: cut(detail, MAX_DETAIL_CHARS) };
  return all.some((it) => it.channel === channel)
    ? all.map((it) => (it.channel === channel ? entry : it))
    : [...all, entry];
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
