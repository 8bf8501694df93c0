import type { Coverage } from "@playhead/recording";
import { cut } from "../json";
import type { Pictures } from "./state";

const MAX_DETAIL_CHARS = 500;

export type Channel =
  | "replay"
  | "console"
  | "network"
  | "messages"
  | "capture"
  | "navigation"
  | "debugger"
  | "annotations"
  | "video"
  | "assets"
  | "canvas";

/** Until a snapshot arrives and a debugger is attached. */
export const FIRST_COVERAGE: Coverage[] = [
  { channel: "replay", status: "unavailable", detail: "No snapshot of the page arrived." },
  { channel: "console", status: "partial", detail: "No debugger: only the page's own calls and errors are seen." },
  { channel: "network", status: "partial", detail: "No debugger: only the timings of the page's resources are seen." },
];

export const REPLAY_DETAIL = "Frames of other origins, video, sound and the values of secret fields are not recorded.";

export const NO_ASSETS = "No debugger: images, fonts and the stylesheets of other origins are not recorded.";

/** What a replay lacks under these options. */
export function replayDetail({ canvas, personalImages }: Pictures): string {
  const ofCanvas = canvas ? "A canvas is recorded as pictures, twice a second at most." : "Canvas is not recorded.";
  const ofImages = personalImages ? "" : " Of an image that may be personal, only the size is recorded.";
  return `${REPLAY_DETAIL} ${ofCanvas}${ofImages}`;
}

export function withCoverage(all: Coverage[], channel: Channel, status: string, detail: string): Coverage[] {
  const entry = { channel, status, detail: cut(detail, MAX_DETAIL_CHARS) };
  return all.some((it) => it.channel === channel)
    ? all.map((it) => (it.channel === channel ? entry : it))
    : [...all, entry];
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
