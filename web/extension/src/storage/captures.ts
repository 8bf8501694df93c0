import type { CapturedEvent, SessionState } from "@playhead/capture";
import { type CaptureRecord, database, type Draft, type Packet, partsOf, type Still, STORES } from "./database";
import { forgetTypedSecrets } from "./secrets";

export interface StoredCapture {
  record: CaptureRecord;
  events: CapturedEvent[];
}

const ACTIVE = "activeCapture";
const rescuedName = (id: string): string => `finalState:${id}`;

/** Chrome clears this when it closes, and with it the tab that was being recorded. */
export async function activeCaptureId(): Promise<string | undefined> {
  return (await chrome.storage.session.get<Record<string, string>>(ACTIVE))[ACTIVE];
}

export function setActiveCaptureId(id: string | undefined): Promise<void> {
  return id ? chrome.storage.session.set({ [ACTIVE]: id }) : chrome.storage.session.remove(ACTIVE);
}

/** Keeps in memory why a capture ended, when the disk takes not even that. */
export function rescueState(state: SessionState): Promise<void> {
  return chrome.storage.session.set({ [rescuedName(state.id)]: state });
}

export async function loadCapture(id: string): Promise<StoredCapture | undefined> {
  const db = await database();
  const [record, batches, rescued] = await Promise.all([
    db.get("captures", id),
    db.getAll("events", partsOf(id)),
    chrome.storage.session.get<Record<string, SessionState>>(rescuedName(id)),
  ]);
  return record && { record: { ...record, state: rescued[rescuedName(id)] ?? record.state }, events: batches.flat() };
}

/** Those that wait for review, newest first. */
export async function listCaptures(): Promise<(CaptureRecord & { draft: Draft | undefined })[]> {
  const [db, activeId] = await Promise.all([database(), activeCaptureId()]);
  const records = (await db.getAll("captures")).filter(({ id }) => id !== activeId);
  records.sort((one, other) => other.state.startedAt - one.state.startedAt);
  return Promise.all(records.map(async (record) => ({ ...record, draft: await db.get("drafts", record.id) })));
}

export async function deleteCapture(id: string): Promise<void> {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const keyIn = (name: string): IDBKeyRange =>
    name === "captures" || name === "drafts" ? IDBKeyRange.only(id) : partsOf(id);
  await Promise.all([...STORES.map((name) => transaction.objectStore(name).delete(keyIn(name))), transaction.done]);
  await Promise.all([chrome.storage.session.remove(rescuedName(id)), forgetTypedSecrets(id)]);
}

export async function loadPackets(id: string): Promise<Packet[]> {
  return (await (await database()).getAll("packets", partsOf(id))).flat();
}

export async function loadStills(id: string): Promise<Still[]> {
  return (await database()).getAll("stills", partsOf(id));
}

export async function saveStill(id: string, still: Still): Promise<void> {
  await (await database()).put("stills", still, [id, still.id]);
}

export async function deleteStill(id: string, stillId: string): Promise<void> {
  await (await database()).delete("stills", [id, stillId]);
}

export async function loadDraft(id: string): Promise<Draft | undefined> {
  return (await database()).get("drafts", id);
}

export async function saveDraft(id: string, draft: Draft): Promise<void> {
  await (await database()).put("drafts", draft, id);
}
