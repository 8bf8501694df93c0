import { actionName, activityText } from "./activity";
import { consoleMessage, isError, levelOf } from "./console";
import { environmentText } from "./environment";
import { cut, formatDuration, ifKnown } from "./format";
import { asText, fieldsOf, textOf } from "./json";
import { entryName, measureOf } from "./performance";
import { type Request, requestAt } from "./requests";
import { runSummary } from "./run";
import type { Entry, Tab } from "./timeline";

const LONGEST_TEXT = 240;
const LONGEST_WORD = 40;

export const TAB_NAMES: Record<Tab, string> = {
  everything: "Everything",
  run: "Run",
  activity: "Activity",
  console: "Console",
  network: "Network",
  performance: "Performance",
  environment: "Environment",
};

/** An entry on one line. */
export interface Summary {
  /** The action, level, method or kind. */
  title: string;
  text: string;
  status?: string;
  measure?: string;
  tone?: "danger" | "warning";
}

export function statusOf({ status, isFailure, endMs, lacksOpening }: Request): string {
  if (status !== undefined) return String(status);
  if (lacksOpening) return endMs === undefined ? "open" : "closed";
  return isFailure ? "failed" : endMs === undefined ? "pending" : "no status";
}

function inFull({ channel, data, exchange, isDuplicate }: Entry, untilMs: number): Summary {
  const fields = fieldsOf(data);
  if (exchange) {
    const request = requestAt(exchange, untilMs);
    return {
      title: request.method ?? "Request",
      text: request.url ?? asText(data),
      status: statusOf(request),
      measure: ifKnown(request.durationMs, formatDuration),
      tone: request.isFailure ? "danger" : undefined,
    };
  }
  if (channel === "run") return runSummary(data);
  if (channel === "environment") return { title: "Recorded in", text: environmentText(data) };
  if (channel === "console") {
    const level = levelOf(data);
    const tone = isError(data) ? "danger" : level === "warn" ? "warning" : undefined;
    const status = isDuplicate && untilMs === Infinity ? "duplicate" : undefined;
    return { title: level ?? "message", text: consoleMessage(data) || asText(data), status, tone };
  }
  if (channel === "activity") {
    return { title: actionName(fields), text: activityText(fields) || (textOf(fields.action) ? "" : asText(data)) };
  }
  // The name of a long task says only which frame it ran in.
  const name = fields.entryType === "longtask" ? undefined : textOf(fields.name);
  const text = name ?? (textOf(fields.entryType) ? "" : asText(data));
  return { title: entryName(fields), text, measure: measureOf(fields) };
}

/** Uses nothing that came after `untilMs`. */
export function summaryOf(entry: Entry, untilMs: number): Summary {
  const summary = inFull(entry, untilMs);
  return { ...summary, title: cut(summary.title, LONGEST_WORD), text: cut(summary.text, LONGEST_TEXT) };
}
