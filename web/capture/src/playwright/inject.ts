// Runs in the page, as a bundle.

import { type PageOptions, type PageRecorder, recordPage } from "../page";

/** The names on `window` of the host's binding, and of the function by which the host commands this recorder. */
export interface Names {
  emit: string;
  command: string;
}

export type Command = Exclude<keyof PageRecorder, "boxes"> | "flush";

export function inject(options: PageOptions, names: Names): void {
  // A page that loads during the start gets the script twice.
  if (names.command in window) return;
  const binding = Reflect.get(window, names.emit) as (message: string) => Promise<void>;
  let delivered: Promise<void> | undefined;
  const { stringify } = JSON;
  const recorder = recordPage(options, (message) => {
    // Playwright's binding calls whatever the page has put there.
    const ofPage = JSON.stringify;
    Reflect.set(JSON, "stringify", stringify);
    try {
      delivered = binding(message).catch(() => {});
    } finally {
      Reflect.set(JSON, "stringify", ofPage);
    }
  });
  /** Settles once the host has every message so far. */
  const obey = (command: Command): Promise<void> | undefined => {
    if (command !== "flush") recorder[command]();
    return delivered;
  };
  Object.defineProperty(window, names.command, { value: Object.assign(obey, { boxes: recorder.boxes }) });
}
