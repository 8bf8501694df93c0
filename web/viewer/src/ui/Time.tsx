import { type ReactNode, useEffect, useState } from "react";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const UNITS = [
  ["year", 365 * DAY],
  ["month", 30 * DAY],
  ["day", DAY],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
] as const;

function relative(fromNowMs: number): string {
  // What would round up to 60 minutes is an hour.
  const fits = (size: number, smaller = 0): boolean => Math.abs(fromNowMs) >= size - smaller / 2;
  const [unit, size] = UNITS.find(([, size], place) => fits(size, UNITS[place + 1]?.[1])) ?? [];
  if (!unit) return "just now";
  return new Intl.RelativeTimeFormat("en").format(Math.round(fromNowMs / size), unit);
}

export function exactTime(value: string): string {
  return new Date(value).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}

/** `value` is ISO 8601. */
export function Time({ value }: { value: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE);
    return () => clearInterval(timer);
  }, []);
  const time = Date.parse(value);
  if (Number.isNaN(time)) return value;
  return (
    <time dateTime={value} title={exactTime(value)}>
      {relative(time - now)}
    </time>
  );
}
