// The content script: passes the recorder's messages on, and holds the dock and the comment editor.

import { answer, type FromPage, type RecorderCommand, type ToPage, workerClient } from "../messages";
import { askForBoxes } from "./boxes";
import { Outbox } from "./outbox";
import { Overlay } from "./overlay";
import { afterFirstPaint } from "./paint";

export interface ContentOptions {
  captureId: string;
  /** The name of the events between this script and the recorder, which the page does not know. */
  channel: string;
  dockCorner: number;
}

const worker = workerClient<FromPage>();
/** The page cannot see the globals of a content script. */
const globals = globalThis as { joined?: { captureId: string; leave(): void } };

/** Gives false for a document that has joined already, such as one that comes back from the browser's cache. */
export function run({ captureId, channel, dockCorner }: ContentOptions): boolean {
  void afterFirstPaint().then(() => worker.painted().catch(() => {}));
  if (globals.joined?.captureId === captureId) return false;
  globals.joined?.leave();

  const stopper = new AbortController();
  const { signal } = stopper;
  const command = (detail: RecorderCommand): boolean =>
    dispatchEvent(new CustomEvent(`${channel}:command`, { detail }));
  const leave = (): void => {
    command("stop");
    stopper.abort();
  };
  globals.joined = { captureId, leave };

  const outbox = new Outbox(worker.events, leave);
  addEventListener(channel, (event) => outbox.add((event as CustomEvent<string>).detail), { signal });
  addEventListener(`${channel}:flush`, () => void outbox.flush(), { signal });
  addEventListener("beforeunload", () => outbox.hurry(), { capture: true, signal });

  const overlay = new Overlay(dockCorner, signal, () => void worker.dismissComment());
  addEventListener("contextmenu", (event) => openComment(event, overlay), { capture: true, signal });

  const handlers: ToPage = {
    show: (what) => overlay.show(what),
    placeDock: (corner) => overlay.placeDock(corner),
    command(name) {
      if (name === "stop") leave();
      else if (name !== "flush") command(name);
      return outbox.flush();
    },
    watchBoxes: (step) => askForBoxes(channel, step, signal),
  };
  signal.addEventListener(
    "abort",
    answer(() => handlers),
  );
  return true;
}

function openComment(event: MouseEvent, overlay: Overlay): void {
  if (!event.isTrusted || event.shiftKey || !overlay.showsDock) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const [target] = event.composedPath();
  const within = (place: number, size: number): number => Math.min(1, Math.max(0, place / size));
  const anchor = {
    tagName: target instanceof Element ? target.localName : "html",
    screenshotPoint: { x: within(event.clientX, innerWidth), y: within(event.clientY, innerHeight) },
    viewport: { width: innerWidth, height: innerHeight },
  };
  // The dock shows why, if the worker refuses.
  worker.openComment(anchor).catch(() => {});
}
