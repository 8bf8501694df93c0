// What an agent may tell the harness. Nothing else that it writes is stored.

import type { TimeUse } from "@playhead/recording";
import { z } from "zod";
import type { Journal } from "./journal";

/** Some models put their reasoning into the visible text, between tags. */
const REASONING = /<(thinking|think|reasoning|scratchpad)>.*?(<\/\1>|$)/gis;

export const Report = z.object({
  type: z.enum(["message", "claim", "policy", "approval", "intervention", "retry"]),
  text: z.string().max(100_000).optional().describe("Only what the user may see, and no reasoning"),
  success: z.boolean().optional().describe("claim: whether you believe that the goal is reached"),
  allowed: z.boolean().optional().describe("policy: the decision"),
  state: z.enum(["start", "end"]).optional().describe("approval, intervention, retry: the wait begins or ends"),
});
export type Report = z.output<typeof Report>;

export class Reports {
  private readonly open = new Map<TimeUse, { fromMs: number; text?: string }>();

  constructor(private readonly journal: Journal) {}

  take({ type, success, allowed, state, ...report }: Report): void {
    const [{ journal }, text] = [this, report.text?.replace(REASONING, "").trim() || undefined];
    if (type === "message") return text ? journal.add({ kind: "message", text }) : undefined;
    if (type === "claim" && success === undefined) throw new Error("a claim needs success");
    if (type === "claim") return journal.add({ kind: "claim", claim: success ? "success" : "failure", text });
    if (type === "policy")
      return journal.add({ kind: "policy", allowed: allowed ?? false, text: text ?? "The agent's own policy" });
    if (!this.open.has(type)) this.open.set(type, { fromMs: journal.at(), text });
    if (state !== "start") this.close(type);
  }

  /** A wait that was never ended lasts as long as the agent did. */
  end(): void {
    for (const cause of this.open.keys()) this.close(cause);
  }

  private close(cause: TimeUse): void {
    const wait = this.open.get(cause);
    if (wait) this.journal.waited(cause, wait.fromMs, wait.text);
    this.open.delete(cause);
  }
}
