import type { Recording } from "@playhead/recording";
import type { Fact } from "./activity";
import { formatTime, formatViewport, ifKnown, joinKnown } from "./format";
import { asText, fieldsOf, itemsOf, numberOf, textOf } from "./json";

const UNSTATED = "Not recorded";

export function environmentText(environment: unknown): string {
  const { viewport, source, userAgent } = fieldsOf(environment);
  return joinKnown([formatViewport(fieldsOf(viewport)), textOf(source), textOf(userAgent)], " · ") || UNSTATED;
}

export function environmentFacts({ environment, url, startedAt, durationMs, privacy }: Recording): Fact[] {
  const { userAgent, viewport, source, captureOrigins, replayStoppedAtMs, ...rest } = fieldsOf(environment);
  return [
    ["Page", url],
    ["Started", startedAt],
    ["Length", formatTime(durationMs)],
    ["Browser", textOf(userAgent) ?? UNSTATED],
    ["Viewport", formatViewport(fieldsOf(viewport)) ?? UNSTATED],
    ["Source", textOf(source)],
    ["Origins", itemsOf(captureOrigins).map(asText).join(", ") || undefined],
    ["DOM replay stopped", ifKnown(numberOf(replayStoppedAtMs), formatTime)],
    ["Page text", privacy.maskText ? "Masked" : "Recorded"],
    ["Input values", privacy.maskInputs ? "Masked" : "Recorded"],
    ["Network bodies", privacy.networkBodies ? "Recorded" : "Left out"],
    ...Object.entries(rest).map(([name, value]): Fact => [name, asText(value)]),
  ];
}
