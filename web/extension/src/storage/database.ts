import type { CapturedEvent, SessionState } from "@playhead/capture";
import type { Box, Size } from "@playhead/recording";
import { type DBSchema, type IDBPDatabase, type IDBPObjectStore, openDB } from "idb";
import type { Anchor, Place } from "../messages";
import type { Edits } from "../video/edits";

export interface Destination {
  server: string;
  project: string;
}

/** What the worker needs, beside the session, to go on after a restart. */
export interface TabState {
  tabId: number;
  /** How many messages of each document are stored. */
  received: Record<string, number>;
  hasDebugger: boolean;
  /** Chrome shows the former page until the next one has been drawn. */
  awaitsPaint: boolean;
  dockCorner: number;
  comments: number;
  openComment?: { image: Blob; boxes?: Box[]; anchor: Anchor; hasPaused: boolean };
}

export interface CaptureRecord {
  id: string;
  title: string;
  destination: Destination;
  video?: Size & { failure?: string };
  tab: TabState;
  state: SessionState;
}

export interface Packet {
  /** When its frame was captured, in milliseconds since the epoch. */
  time: number;
  isKey: boolean;
  data: Uint8Array;
}

/** A saved frame, or with a `comment` a screenshot comment. */
export interface Still {
  id: string;
  atMs: number;
  image: Blob;
  /** As the page measured them, so they may hold digests of what was masked. */
  boxes?: Box[];
  comment?: { body: string; point: Place };
}

/** What the tester says they have looked at, and found fit to show. */
export interface Ticked {
  videoTick?: boolean;
  imagesTick?: boolean;
}

/** What the review page adds. */
export interface Draft extends Ticked {
  body: string;
  subjectId: string;
  tags: string;
  edits: Edits;
  destination: Destination;
  /** From the moment when the server may have something of it. */
  sending?: { threadId?: string };
}

interface Schema extends DBSchema {
  captures: { key: string; value: CaptureRecord };
  drafts: { key: string; value: Draft };
  events: { key: [captureId: string, first: number]; value: CapturedEvent[] };
  packets: { key: [captureId: string, first: number]; value: Packet[] };
  stills: { key: [captureId: string, id: string]; value: Still };
}

/** Version 1 had no `boxes` and no ticks. Its records are read as they are. */
const FORMAT_VERSION = 2;
export const STORES = ["captures", "drafts", "events", "packets", "stills"] as const;

let opened: Promise<IDBPDatabase<Schema>> | undefined;

export function database(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => (opened = undefined);
  if (!opened) {
    opened = openDB<Schema>("playhead", FORMAT_VERSION, {
      upgrade(db, formerVersion) {
        if (formerVersion === 0) STORES.forEach((name) => db.createObjectStore(name));
      },
      terminated: forget,
    });
    opened.catch(forget);
  }
  return opened;
}

/** Writes anew each batch that holds one of these positions. */
export async function replaceEvents(
  store: IDBPObjectStore<Schema, ("captures" | "events")[], "events", "readwrite">,
  captureId: string,
  replacements: Map<number, CapturedEvent>,
): Promise<void> {
  let batchStart = Infinity;
  for (const position of [...replacements.keys()].sort((one, other) => other - one)) {
    if (position >= batchStart) continue;
    const cursor = await store.openCursor(IDBKeyRange.bound([captureId], [captureId, position]), "prev");
    if (!cursor) return;
    const first = (batchStart = cursor.key[1]);
    await cursor.update(cursor.value.map((event, index) => replacements.get(first + index) ?? event));
  }
}

/** Every key that begins with this id. An array sorts after any number or string. */
export function partsOf(captureId: string): IDBKeyRange {
  return IDBKeyRange.bound([captureId], [captureId, []]);
}
