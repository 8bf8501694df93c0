// Unsent text outlasts its page, a reload and the end of a sign-in. It goes with the tab, or when the person signs out.

import { readStored, writeStored } from "./storage";

const STORED_AS = "playhead.drafts.v1";

function stored(): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(readStored("sessionStorage", STORED_AS) ?? "{}") as object);
  } catch {
    return [];
  }
}

const drafts = new Map(stored());

function store(): void {
  writeStored("sessionStorage", STORED_AS, drafts.size > 0 ? JSON.stringify(Object.fromEntries(drafts)) : null);
}

export function readDraft(place: string): unknown {
  return drafts.get(place);
}

export function writeDraft(place: string, draft: unknown): void {
  if (draft === undefined) drafts.delete(place);
  else drafts.set(place, draft);
  store();
}

export function discardDrafts(): void {
  drafts.clear();
  store();
}
