// What can be done to a page. A flow's steps and the browser tools are both made of these.

import { z } from "zod";
import { Selector } from "./selector";

const text = z.string().min(1);

export const timeoutMs = z
  .int()
  .min(1)
  .max(600_000)
  .optional()
  .describe("How long to wait before failing; 10,000 by default");

export const WAIT_FIELDS = {
  text: text.optional().describe("Until this text is visible"),
  textGone: text.optional().describe("Until this text is not visible"),
  selector: Selector.optional().describe("Until this element is visible"),
  url: text.optional().describe("Until the address contains this"),
  timeMs: z.int().min(1).max(600_000).optional().describe("For this long"),
  timeoutMs,
};

export function hasCondition(fields: Record<string, unknown>): boolean {
  return ["text", "textGone", "selector", "url", "timeMs"].some((name) => fields[name] !== undefined);
}

export const NEEDS_CONDITION = "needs text, textGone, selector, url or timeMs";

export const ACTIONS = [
  z.strictObject({ action: z.literal("navigate"), url: text, timeoutMs }),
  z.strictObject({ action: z.literal("click"), selector: Selector, timeoutMs }),
  z.strictObject({ action: z.literal("fill"), selector: Selector, text: z.string(), timeoutMs }),
  z.strictObject({
    action: z.literal("select"),
    selector: Selector,
    value: z.union([z.string(), z.array(z.string())]),
    timeoutMs,
  }),
  z.strictObject({ action: z.literal("key"), key: text, selector: Selector.optional(), timeoutMs }),
  z
    .strictObject({ action: z.literal("wait"), ...WAIT_FIELDS, isAssertion: z.boolean().optional() })
    .refine(hasCondition, NEEDS_CONDITION),
] as const;

export type Action = z.output<(typeof ACTIONS)[number]>;

type Aimed<Each> = Each extends Action
  ? Omit<Each, "selector"> & { selector?: Selector; ref?: string; x?: number; y?: number }
  : never;

/** An action whose element may be given by a ref or a point of the last snapshot. */
export type Order = Aimed<Action>;

/** A key that types a character may be part of a password. */
export function isCharacter(key: string): boolean {
  return /^(Shift\+)?(.|Key[A-Z]|Digit\d|Numpad\d)$/su.test(key);
}
