import { randomUUID } from "node:crypto";
import type { Recording, RecordingEvent } from "@playhead/recording";

type Unnumbered = Omit<RecordingEvent, "seq">;

const STARTED_AT = "2026-03-02T09:00:00.000Z";
const PAGE_URL = "https://shop.example/checkout";

/** Puts the events in order and numbers them. */
export function recordingOf(events: Unnumbered[], fields: Partial<Recording> = {}): Recording {
  const ordered = events.toSorted((left, right) => left.atMs - right.atMs);
  return {
    schemaVersion: 1,
    id: randomUUID(),
    startedAt: STARTED_AT,
    durationMs: Math.ceil(ordered.at(-1)?.atMs ?? 0) + 1000,
    mode: "session",
    url: PAGE_URL,
    environment: { viewport: { width: 1280, height: 720 } },
    privacy: { maskText: false, maskInputs: false, networkBodies: true },
    coverage: [
      { channel: "replay", status: "partial" },
      { channel: "console", status: "complete" },
      { channel: "network", status: "partial" },
    ],
    events: ordered.map((event, seq) => ({ seq, ...event })),
    ...fields,
  };
}

/** The replay of a page that has one heading, whose text changes at these times. */
export function pageEvents(first: string, later: [atMs: number, text: string][] = []): Unnumbered[] {
  const replay = (atMs: number, type: number, data: object): Unnumbered => ({
    atMs,
    type: "replay",
    data: { type, data, timestamp: Date.parse(STARTED_AT) + atMs },
  });
  const element = (id: number, tagName: string, ...childNodes: object[]): object => ({
    type: 2,
    id,
    tagName,
    attributes: {},
    childNodes,
  });
  const heading = element(6, "h1", { type: 3, id: 7, textContent: first });
  const html = element(3, "html", element(4, "head"), element(5, "body", heading));
  const node = { type: 0, id: 1, childNodes: [{ type: 1, id: 2, name: "html", publicId: "", systemId: "" }, html] };
  return [
    replay(0, 4, { href: PAGE_URL, width: 1280, height: 720 }),
    replay(0, 2, { node, initialOffset: { left: 0, top: 0 } }),
    ...later.map(([atMs, value]) =>
      replay(atMs, 3, { source: 0, texts: [{ id: 7, value }], attributes: [], removes: [], adds: [] }),
    ),
  ];
}
