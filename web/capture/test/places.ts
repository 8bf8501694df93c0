// Where values stand in a recording, before and after the server has redacted it.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Recording } from "@playhead/recording";
import { playhead, withFolder } from "@playhead/testing";

export function redacted(recording: Recording): Promise<Recording> {
  return withFolder(async (folder) => {
    await writeFile(join(folder, "visit.json"), JSON.stringify(recording));
    return JSON.parse(await playhead(folder, "redact", "--keep-format", "visit.json"));
  });
}

function textsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.entries(value).flat().flatMap(textsIn);
  return typeof value === "string" ? [value] : [];
}

/** Which of the values stand in which channel. */
export function placesOf(values: string[], { events }: Pick<Recording, "events">): string[] {
  const places = events.flatMap(({ type, data }) => {
    const texts = textsIn(data);
    return values.filter((value) => texts.some((text) => text.includes(value))).map((value) => `${type}: ${value}`);
  });
  return [...new Set(places)];
}

export const without = (places: string[], others: string[]) => places.filter((place) => !others.includes(place));
