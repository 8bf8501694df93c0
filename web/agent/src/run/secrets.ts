// The server never learns what capture masks, so it cannot find the echoes. Capture removes those in the browser's
// events, and this removes those in the run's own.

import { type CapturedEvent, isSecretKey, type Secrets, withoutEchoes } from "@playhead/capture";
import type { Parameters } from "../flow/parameters";

/** The keys by which the server knows these rules. It knows the others by their own names. */
const KEYS_OF_RULES: Record<string, string> = { name: "fullName", financial: "bankAccount", "hidden-field": "token" };

export function learnParameters(secrets: Secrets, params: Parameters): void {
  for (const [name, value] of Object.entries(params)) if (isSecretKey(name)) secrets.learn(value, "password", "typed");
}

export function withoutSecrets(journal: CapturedEvent[], secrets: Secrets): CapturedEvent[] {
  const isFixed = ({ data }: CapturedEvent): boolean =>
    ["start", "observing"].includes((data as { kind: string }).kind);
  const fixed = journal.filter(isFixed);
  const others = journal.filter((event) => !isFixed(event));
  return [...fixed.flatMap((event) => [event, ...tellingOf(event, secrets)]), ...withoutEchoes(others, secrets)];
}

/** The plan cannot change, so the server is told which of its words are secret, and removes them itself. */
function tellingOf({ atMs, data }: CapturedEvent, secrets: Secrets): CapturedEvent[] {
  const found = textsIn(data).flatMap((text) =>
    secrets.echoesIn(text).map(({ start, end, rule = "password" }) => [text.slice(start, end), rule] as const),
  );
  return [...new Map(found)].map(([value, rule]) => ({
    atMs,
    type: "console",
    data: {
      level: "debug",
      source: "playhead-agent",
      args: ["A secret stood in the scenario", { [KEYS_OF_RULES[rule] ?? rule]: value }],
    },
  }));
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
