// What a capture has masked, so that a restarted worker and the review page still remove its echoes. Chrome holds
// session storage in memory only, and shows it to no content script.

import type { KnownSecrets } from "@playhead/capture";

/** One capture runs at a time. */
const NAME = "maskedValues";

const typedName = (captureId: string): string => `typedValues:${captureId}`;

async function recall(name: string): Promise<KnownSecrets> {
  return (await chrome.storage.session.get<Record<string, KnownSecrets>>(name))[name] ?? [];
}

export function recallSecrets(): Promise<KnownSecrets> {
  return recall(NAME);
}

/** Of a capture that has ended. */
export function recallTypedSecrets(captureId: string): Promise<KnownSecrets> {
  return recall(typedName(captureId));
}

export function forgetTypedSecrets(captureId: string): Promise<void> {
  return chrome.storage.session.remove(typedName(captureId));
}

export class SecretKeeper {
  private keptCount = 0;
  private isOver = false;

  constructor(private readonly known: () => KnownSecrets) {}

  async keep(): Promise<void> {
    const known = this.known();
    if (this.isOver || known.length === this.keptCount) return;
    this.keptCount = known.length;
    await chrome.storage.session.set({ [NAME]: known });
  }

  /** Only what was typed is kept for the review. A page's tokens could fill the storage, which the next capture needs. */
  async end(captureId: string): Promise<void> {
    this.isOver = true;
    await chrome.storage.session.remove(NAME);
    const typed = this.known().filter(({ origin }) => origin === "typed");
    if (typed.length > 0) await chrome.storage.session.set({ [typedName(captureId)]: typed });
  }
}
