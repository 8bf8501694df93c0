// Fields are masked in the browser, so the server never learns what was typed, and cannot find its echoes. The harness
// does know, and takes them out first.

import { escape } from "node:querystring";
import type { CapturedEvent } from "@playhead/capture";

/** A shorter value stands in other texts by chance. */
const SHORTEST = 6;
const FIXED_FIELDS = ["kind", "status", "claim", "ending", "cause", "action", "phase", "tagName", "type"];

export function withoutSecrets(events: CapturedEvent[], values: string[]): CapturedEvent[] {
  const secrets = values.filter((value) => value.length >= SHORTEST);
  if (secrets.length === 0) return events;
  const spellings = secrets.flatMap((it) => [
    it,
    escape(it),
    JSON.stringify(it).slice(1, -1),
    Buffer.from(it).toString("base64").replace(/=+$/, ""),
  ]);
  const clean = (key: string, value: unknown): unknown =>
    typeof value === "string" && !FIXED_FIELDS.includes(key)
      ? spellings.reduce((text, it) => text.replaceAll(it, "[redacted]"), value)
      : value;
  return events.flatMap((event) => {
    const isFixed = event.type === "run" && ["start", "observing"].includes((event.data as { kind: string }).kind);
    if (!isFixed) return { ...event, data: JSON.parse(JSON.stringify(event.data, clean)) };
    // The plan cannot change, so the server is told which of its words are secret, and removes them itself.
    const inPlan = secrets.filter((it) => JSON.stringify(event.data).includes(JSON.stringify(it).slice(1, -1)));
    const told = inPlan.map((password) => ({
      level: "debug",
      source: "playhead-agent",
      args: ["A secret stood in the scenario", { password }],
    }));
    return [event, ...told.map((data) => ({ atMs: event.atMs, type: "console" as const, data }))];
  });
}
