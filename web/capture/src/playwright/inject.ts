// Runs in the page, as a bundle.

import { type PageOptions, recordPage } from "../page";

/** The names on `window` of the host's binding, and of the function that stops this recorder. */
export interface Names {
  emit: string;
  stop: string;
}

export function inject(options: PageOptions, names: Names): void {
  // A page that loads during the start gets the script twice.
  if (names.stop in window) return;
  const binding = Reflect.get(window, names.emit) as (message: string) => Promise<void>;
  let delivered: Promise<void> | undefined;
  const stopRecording = recordPage(options, (message) => (delivered = binding(message).catch(() => {})));
  const stop = (): Promise<void> | undefined => {
    stopRecording();
    return delivered;
  };
  Object.defineProperty(window, names.stop, { value: stop });
}
