import { record } from "@rrweb/record";
import { asterisks } from "../mask/spans";
import { INCREMENTAL } from "../rrweb";
import { EDITABLE, isSecret, ruleOf } from "./fields";
import type { HostFilter } from "./host";
import type { PageContext, MaskOptions } from "./options";
import { touchesMask } from "./target";
import type { ValueReports } from "./values";

export const TYPED_TEXT = `textarea, ${EDITABLE}`;
/** rrweb can hide the choice of all lists or of none. */
const CARD_LISTS = 'select[autocomplete*="cc-exp" i]';
/** The length of a password is a secret too. */
const ANY_PASSWORD = "********";

type Named = { id?: number; parentId?: number; start?: number };
type Change = Named & { isAttachIframe?: boolean } & {
  [list in "adds" | "removes" | "texts" | "attributes" | "positions" | "ranges"]?: Named[];
};

/** A selector of the elements of which replay has only the size. */
export function blockedBy({ masked, blocked = masked }: MaskOptions): string {
  return ["iframe", ".rr-block", CARD_LISTS, ...(blocked ? [blocked] : [])].join();
}

/** The node that has this id in the replay. */
export function nodeOf(id: number): Node | null {
  return record.mirror.getNode(id);
}

/** Gives a function that takes another snapshot. */
export function recordReplay(context: PageContext, values: ValueReports, hostFilter?: HostFilter): () => void {
  let takeSnapshot: (() => void) | undefined;
  const start = (): void => void (takeSnapshot = startRrweb(context, values, hostFilter));
  // Left to wait by itself, rrweb would not tell of a snapshot that fails.
  if (document.readyState !== "loading") start();
  else addEventListener("DOMContentLoaded", start, { once: true, capture: true, signal: context.signal });
  return () => takeSnapshot?.();
}

// rrweb's `errorHandler` is not used: it also gets the errors of the page's own calls, such as `insertRule`.
function startRrweb(context: PageContext, values: ValueReports, hostFilter: HostFilter | undefined): () => void {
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
        if (!isOn || (event.type === INCREMENTAL && isInFrame(event.data as Change))) return;
        if (hostFilter?.strip(event) === false) return;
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

/** rrweb records within a same-origin frame even if the frame is blocked. */
function isInFrame(change: Change): boolean {
  const { adds, removes, texts, attributes, positions, ranges } = change;
  // The nodes of one event are all of one document.
  const named = [change, ...[adds, removes, texts, attributes, positions, ranges].map((list) => list?.[0])];
  const isForeign = (it: Named | undefined): boolean => {
    const node = it && nodeOf(it.parentId ?? it.id ?? it.start ?? -1);
    return Boolean(node && (node.ownerDocument ?? node) !== document);
  };
  return change.isAttachIframe === true || named.some(isForeign);
}
