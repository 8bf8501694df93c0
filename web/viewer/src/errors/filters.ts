import type { ErrorGroup, Input } from "@playhead/client";

export const FILTERS = ["status", "days"] as const;

export const STATUS_NAMES = { open: "Open", returned: "Came back", resolved: "Resolved" };

/** Each by its value in the address, where the usual choice has none. */
export const STATUSES = { "": "Unresolved", ...STATUS_NAMES, all: "Any status" };

const USUAL_DAYS = 30;

export const PERIODS: [value: string, name: string][] = [
  ["1", "Last 24 hours"],
  ["7", "Last 7 days"],
  ["", `Last ${USUAL_DAYS} days`],
  ["90", "Last 90 days"],
  ["all", "All that is stored"],
];

type Conditions = Pick<Input<"errors.list">, "statuses" | "days">;

/** One that the page does not offer counts as the usual one. */
export function periodOf(days: string): string {
  return PERIODS.some(([value]) => value === days) ? days : "";
}

export function conditionsOf({ status, days }: Record<(typeof FILTERS)[number], string>): Conditions {
  const named = Object.keys(STATUS_NAMES).filter((name): name is ErrorGroup["status"] => name === status);
  return {
    statuses: status === "all" ? undefined : named.length > 0 ? named : ["open", "returned"],
    days: days === "all" ? undefined : Number(periodOf(days) || USUAL_DAYS),
  };
}
