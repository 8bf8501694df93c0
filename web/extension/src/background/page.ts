import type { PageOptions } from "@playhead/capture";
import runContent from "../content/main?injectable";
import runRecorder from "../content/recorder?injectable";
import { type Client, clientOf, type ToPage } from "../messages";

/** A page that is busy, or shows an alert, must not hold up the capture. */
const PATIENCE_MS = 5000;

export function withPatience<T>(answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("the page did not answer")), PATIENCE_MS);
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function pageIn(tabId: number): Client<ToPage> {
  return clientOf<ToPage>((message) => withPatience(chrome.tabs.sendMessage(tabId, message, { frameId: 0 })));
}

/** Puts both scripts into that document, and no other. */
export async function inject(
  target: { tabId: number; documentIds: string[] },
  content: { captureId: string; dockCorner: number },
  options: PageOptions,
): Promise<void> {
  const [where, channel] = [{ target, injectImmediately: true }, crypto.randomUUID()];
  const [isNew] = await chrome.scripting.executeScript({ ...where, func: runContent, args: [{ ...content, channel }] });
  if (!isNew?.result) return;
  await chrome.scripting.executeScript({ ...where, world: "MAIN", func: runRecorder, args: [options, channel] });
}
