import type { KeyboardEvent } from "react";

/** Moves focus among a list's items by arrow keys, Home and End. Gives the item that took it. */
export function moveFocus(event: KeyboardEvent, selector: string, axis: "across" | "down"): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const index = items.indexOf(event.target as HTMLElement);
  const [back, on] = axis === "across" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const wanted = { [back]: index - 1, [on]: index + 1, Home: 0, End: items.length - 1 }[event.key];
  if (index < 0 || wanted === undefined || event.altKey || event.metaKey) return undefined;
  event.preventDefault();
  items[wanted]?.focus();
  return items[wanted];
}
