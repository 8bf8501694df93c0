import type { Coverage } from "@playhead/recording";
import type { Tab } from "./timeline";

const CHANNELS = ["replay", "activity", "console", "network", "performance"];
const UNSTATED = { status: "not stated", detail: "The recording does not say how much of this channel it caught." };

/** A tab's own channels, then whatever cut the capture as a whole. Silence about a channel is said too. */
export function coverageFor(tab: Tab, coverage: Coverage[]): Coverage[] {
  const own = (CHANNELS.includes(tab) ? [tab] : CHANNELS).flatMap((channel) => {
    const stated = coverage.filter((entry) => entry.channel === channel);
    return stated.length ? stated : [{ channel, ...UNSTATED }];
  });
  return [...own, ...coverage.filter((entry) => !CHANNELS.includes(entry.channel))];
}

export function coverageTone({ status }: Coverage): string {
  if (status === UNSTATED.status) return "";
  return status === "complete" ? "success" : status === "unavailable" ? "danger" : "warning";
}

/** What stands in place of a count of failures. That there is none says little if a channel could not show one. */
export function withoutFailures(coverage: Coverage[]): string {
  const channelsWith = (isMeant: (status: string) => boolean): string =>
    (["console", "network"] as const)
      .filter((channel) => coverageFor(channel, coverage).some((it) => it.channel === channel && isMeant(it.status)))
      .join(" and ");
  const lacking = channelsWith((status) => status === "unavailable" || status === UNSTATED.status);
  if (lacking) return `Failures unknown: no ${lacking} coverage`;
  return channelsWith((status) => status !== "complete") ? "No failure captured (partial)" : "No failure captured";
}
