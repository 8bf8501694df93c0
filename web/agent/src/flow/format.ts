import { z } from "zod";
import { ACTIONS } from "../browser/actions";
import { versionOf } from "../input";

export const FLOW_VERSION = 1;

export const Step = z.discriminatedUnion("action", [
  ...ACTIONS,
  z.strictObject({ action: z.literal("checkpoint"), label: z.string().min(1) }),
]);
export type Step = z.output<typeof Step>;

export const Flow = z.strictObject({
  version: versionOf("flows", FLOW_VERSION),
  name: z.string().min(1).max(200),
  /** Where the tab was when the recording began. */
  startUrl: z.string().min(1).optional(),
  steps: z.array(Step),
});
export type Flow = z.output<typeof Flow>;

/** What a replay does first, if the flow does not begin by going somewhere. */
export function openingOf({ startUrl, steps }: Flow): Step | undefined {
  return startUrl && steps[0]?.action !== "navigate" ? { action: "navigate", url: startUrl } : undefined;
}
