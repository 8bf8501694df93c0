import type { Measure } from "@playhead/client";
import type { Rect } from "@playhead/recording";
import type { ReactNode } from "react";

export const seconds = (ms: Measure): string => (typeof ms === "number" ? `${(ms / 1000).toFixed(2)} s` : ms);
export const rounded = (value: Measure, decimals = 0): string =>
  typeof value === "number" ? value.toFixed(decimals) : value;

export function placeOf(rect: Rect | null): string {
  return rect ? `${rounded(rect.width)}×${rounded(rect.height)} at ${rounded(rect.x)}, ${rounded(rect.y)}` : "unknown";
}

export function Badge({ children }: { children: string }): ReactNode {
  const tone = children === "passed" ? "success" : ["failed", "reproducible"].includes(children) ? "danger" : "warning";
  return <span className={`badge ${tone}`}>{children}</span>;
}
