// What a running capture has masked, so that a restarted worker still removes its echoes. Chrome holds session storage
// in memory only, and shows it to no content script.

import type { KnownSecrets } from "@playhead/capture";

/** One capture runs at a time. */
const NAME = "maskedValues";

export async function recallSecrets(): Promise<KnownSecrets> {
  return (await chrome.storage.session.get<Record<string, KnownSecrets>>(NAME))[NAME] ?? [];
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

  forget(): Promise<void> {
    this.isOver = true;
    return chrome.storage.session.remove(NAME);
  }
}
