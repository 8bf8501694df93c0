import type { CapturedEvent, Session } from "@playhead/capture";
import type { Counts, Status } from "../messages";

const ALWAYS_COVERED = ["replay", "console", "network"];
const BADGES: Record<Status["phase"], string> = { recording: "REC", paused: "II", away: "OFF" };

export function count(counts: Omit<Counts, "comments">, { type, data }: CapturedEvent): void {
  const { action, level, source, phase, status } = data as Record<string, unknown>;
  if (action === "click" || action === "input") counts.actions += 1;
  if (type === "console") counts.messages += 1;
  if (type === "network" && (phase === "request" || phase === "timing")) counts.requests += 1;
  // The debugger repeats the page's errors, and the browser logs each failed request.
  const isError = type === "console" && level === "error" && source !== "exception" && source !== "network";
  const hasFailed = type === "network" && phase !== "response" && (phase === "failed" || Number(status) >= 400);
  if (isError || hasFailed) counts.failures += 1;
}

/** What has gone wrong, beyond what no recording has. */
export function problemsOf({ state: { coverage, replayStoppedAtMs } }: Session): string[] {
  const isNews = (channel: string): boolean =>
    channel === "replay" ? replayStoppedAtMs !== undefined : !ALWAYS_COVERED.includes(channel);
  return coverage.flatMap(({ channel, detail }) => (isNews(channel) && detail ? [detail] : []));
}

export async function showBadge(phase: Status["phase"] | undefined): Promise<void> {
  await chrome.action.setBadgeBackgroundColor({ color: phase === "recording" ? "#b91c2c" : "#535d6d" });
  await chrome.action.setBadgeText({ text: phase ? BADGES[phase] : "" });
}
