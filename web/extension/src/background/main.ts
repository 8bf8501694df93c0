// The service worker. Chrome may stop it at any time, and starts it again for the next event.

import { answer, type FromExtension, type FromPage, isFromExtension } from "../messages";
import { ActiveCapture } from "./capture";
import { followTabs } from "./follow";
import { startCapture } from "./start";

type Sender = chrome.runtime.MessageSender;

let latest: Promise<ActiveCapture | undefined> = ActiveCapture.restore();

async function active(): Promise<ActiveCapture | undefined> {
  const capture = await latest;
  return capture?.isOver ? undefined : capture;
}

const following = followTabs(active);

/** Gives the failure to whoever asked, and leaves what was there. */
function start(choice: Parameters<FromExtension["start"]>[0]): Promise<void> {
  const before = active();
  const started = before.then((running) => {
    if (running) throw new Error("Another recording is running. Stop it first.");
    following.start();
    return startCapture(choice.tabId, choice.withVideo);
  });
  latest = started.catch(() => before);
  return started.then(() => {});
}

/** Any site can embed the dock, so a frame counts only in the recorded tab. */
async function captureFor({ tab, frameId }: Sender): Promise<ActiveCapture | undefined> {
  const capture = await active();
  return frameId && tab?.id !== capture?.tabId ? undefined : capture;
}

function extensionHandlers(sender: Sender): FromExtension {
  const running = async (): Promise<ActiveCapture> =>
    (await captureFor(sender)) ?? Promise.reject(new Error("The recording has ended."));
  return {
    start,
    status: async () => (await captureFor(sender))?.status() ?? null,
    pause: async () => (await running()).pause(),
    resume: async () => (await running()).resume(),
    stop: async () => (await running()).stop(),
    moveDock: async () => (await running()).moveDock(),
    readComment: async () => (await running()).comments.read(),
    saveComment: async (body) => (await running()).comments.save(body),
    cancelComment: async () => (await running()).comments.cancel(),
    filmFailed: async (reason) => (await active())?.loseVideo(reason),
  };
}

function pageHandlers({ tab, frameId, documentId = "", origin = "" }: Sender): FromPage {
  const own = async (): Promise<ActiveCapture | undefined> => {
    const capture = await active();
    return frameId === 0 && tab?.id === capture?.tabId ? capture : undefined;
  };
  return {
    events: async ({ from, messages }) => (await own())?.receive({ documentId, origin }, from, messages) ?? null,
    painted: async () => (await own())?.notePaint(documentId),
    openComment: async (anchor) => (await own())?.comments.open(anchor),
    dismissComment: async () => (await own())?.comments.cancel(),
  };
}

answer((sender) => (isFromExtension(sender) ? extensionHandlers(sender) : pageHandlers(sender)));

chrome.runtime.onInstalled.addListener(() => {
  // The key is there, and content scripts share a process with their page.
  void chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  void chrome.storage.managed.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
});
