import type { Fact } from "./activity";
import { formatBytes, formatDuration, ifKnown } from "./format";
import { type Fields, numberOf, textOf } from "./json";

const ENTRY_NAMES = new Map([
  ["longtask", "Long task"],
  ["navigation", "Page load"],
  ["paint", "Paint"],
  ["largest-contentful-paint", "Largest paint"],
  ["layout-shift", "Layout shift"],
  ["first-input", "First input"],
  ["event", "Interaction"],
]);
/** They have a moment and no length. */
const MOMENTS: unknown[] = ["paint", "largest-contentful-paint", "mark"];

export function entryName({ entryType }: Fields): string {
  return ifKnown(textOf(entryType), (name) => ENTRY_NAMES.get(name) ?? name) ?? "Timing";
}

/** The entry's one number. A page that is still loading reports a length of 0. */
export function measureOf(data: Fields): string | undefined {
  const value = numberOf(data.value);
  if (value !== undefined) return String(Number(value.toFixed(4)));
  if (MOMENTS.includes(data.entryType)) return ifKnown(numberOf(data.startTime), formatDuration);
  return ifKnown(numberOf(data.durationMs) || undefined, formatDuration);
}

export function performanceFacts(data: Fields): Fact[] {
  const time = (name: string): string | undefined => ifKnown(numberOf(data[name]) || undefined, formatDuration);
  return [
    ["Type", textOf(data.entryType)],
    ["Name", textOf(data.name)],
    ["Value", ifKnown(numberOf(data.value), String)],
    ["Duration", time("durationMs")],
    ["After page start", time("startTime")],
    ["First byte", time("responseStartMs")],
    ["Last byte", time("responseEndMs")],
    ["DOM content loaded", time("domContentLoadedMs")],
    ["Load event", time("loadEventMs")],
    ["Transferred", ifKnown(numberOf(data.transferSize), formatBytes)],
    ["Status", ifKnown(numberOf(data.status) || undefined, String)],
  ];
}
