import { readStored, writeStored } from "../api/storage";

type Preference = "theme" | "project" | `queries.v1.${string}`;

export function recall(name: Preference): string | null {
  return readStored("localStorage", `playhead.${name}`);
}

export function remember(name: Preference, value: string): void {
  writeStored("localStorage", `playhead.${name}`, value);
}
