import { record } from "@rrweb/record";
import { asterisks } from "../mask/spans";
import { EDITABLE, isSecret, ruleOf } from "./fields";
import type { PageContext, MaskOptions } from "./options";
import { touchesMask } from "./target";
import type { ValueReports } from "./values";

/** The last is a document in design mode, as in the frames of some editors. */
export const TYPED_TEXT = `textarea, ${EDITABLE}, html:read-write`;
/** rrweb can hide the choice of all lists or of none. */
const CARD_LISTS = 'select[autocomplete*="cc-exp" i]';
/** The length of a password is a secret too. */
const ANY_PASSWORD = "********";

/** Sees each of rrweb's events, and may change it. Gives false to drop it. */
export type ReplayFilter = (event: { type: number; data: unknown }) => boolean;

/** A selector of the elements of which replay has only the size. */
export function blockedBy({ masked, blocked = masked, frames }: MaskOptions): string {
  return [!frames && "iframe", ".rr-block", CARD_LISTS, blocked].filter(Boolean).join();
}

/** The node that has this id in the replay. */
export function nodeOf(id: number): Node | null {
  return record.mirror.getNode(id);
}

/** Gives a function that takes another snapshot. */
export function recordReplay(context: PageContext, values: ValueReports, filter?: ReplayFilter): () => void {
  let takeSnapshot: (() => void) | undefined;
  const start = (): void => void (takeSnapshot = startRrweb(context, values, filter));
  // Left to wait by itself, rrweb would not tell of a snapshot that fails.
  if (document.readyState !== "loading") start();
  else addEventListener("DOMContentLoaded", start, { once: true, capture: true, signal: context.signal });
  return () => takeSnapshot?.();
}

// rrweb's `errorHandler` is not used: it also gets the errors of the page's own calls, such as `insertRule`.
function startRrweb(context: PageContext, values: ValueReports, filter: ReplayFilter | undefined): () => void {
  const { send, listen, signal, masked } = context;
  const { maskInputs } = context.privacy;
  let isOn = true;
  const stop = (): void => {
    isOn = false;
    // rrweb may be in the middle of starting.
    queueMicrotask(() => stopRrweb?.());
  };
  const fail = (): void => {
    send("replay-unavailable", {});
    stop();
  };
  const stopRrweb = record({
    emit(event) {
      try {
        values.flush();
        if (!isOn || filter?.(event) === false) return;
        if (!send("replay", event)) stop();
      } catch {
        fail();
      }
    },
    blockSelector: blockedBy(context),
    slimDOMOptions: { script: true, comment: true },
    // `input` stands for every type. A masked select also loses which option is selected.
    maskInputOptions: { input: true, textarea: true, select: maskInputs } as object,
    maskInputFn(value, field) {
      values.add(field, value);
      if (value && ruleOf(field) === "password") return ANY_PASSWORD;
      return maskInputs || isSecret(field) || touchesMask(field, masked) ? asterisks(value) : value;
    },
    maskTextSelector: TYPED_TEXT,
    maskTextFn(text, parent) {
      const field = parent?.closest(TYPED_TEXT);
      return maskInputs || (field && isSecret(field)) ? asterisks(text) : text;
    },
    sampling: { mousemoveCallback: 250 },
  });
  if (!stopRrweb) fail();
  const takeSnapshot = (): void => {
    try {
      if (isOn) record.takeFullSnapshot();
    } catch {
      fail();
    }
  };
  // A page that comes back from the browser's cache follows another page's DOM.
  listen("pageshow", ({ persisted }) => persisted && takeSnapshot());
  signal.addEventListener("abort", stop);
  return takeSnapshot;
}
