import type { RedactionReport } from "@playhead/recording";

const MARKER = /(\[(?:[a-z0-9-]{1,70}(?:#|%23)\d{1,9}|redacted|omitted)\]|%5B(?:redacted|omitted)%5D)/;

/** Plain text and redaction markers by turns, starting with plain text. */
export function splitAtMarkers(text: string): string[] {
  return text.split(MARKER);
}

export function redactionCount({ counts }: RedactionReport): number {
  return counts.reduce((sum, { count }) => sum + count, 0);
}
