// Tells the session what the masked fields hold, so that it can remove their echoes. No event has these values.

import type { FieldValue } from "../echo/typing";
import { cut } from "../json";
import { MAX_SECRET_CHARS, MAX_VALUES_PER_MESSAGE } from "../limits";
import { isTypedIn, namesAnId } from "../names/fields";
import type { FieldRule } from "../names/vocabulary";
import { isField, isSecret, ruleOf } from "./fields";
import type { PageContext } from "./options";
import { touchesMask } from "./target";

/** For the values that rrweb meets: in a snapshot, or set by a script. */
export interface ValueReports {
  add(field: HTMLElement, value: string): void;
  /** Before the event that may echo them. */
  flush(): void;
}

/** A code or a card may be typed into several boxes of at most this length, and is sent as one. */
const LONGEST_BOX = 6;
const MOST_BOXES = 12;
const OF_A_PERSON = 'input:is([type="email" i], [type="tel" i], [type="password" i], [name*="mail" i])';
const EMPTY: FieldValue = { value: "", isFinished: true };

export function reportMaskedValues({ send, listen, signal, privacy, masked }: PageContext): ValueReports {
  const lastReports = new WeakMap<Element, FieldValue>();
  const batch: FieldValue[] = [];
  let typedIn: HTMLElement | undefined;

  // A message costs the page far more than a value does.
  const flush = (): void => {
    while (batch.length > 0) send("field-values", batch.splice(0, MAX_VALUES_PER_MESSAGE));
  };
  const report = (field: HTMLElement, whole: string, isFinished: boolean): void => {
    const [value, last] = [cut(whole, MAX_SECRET_CHARS), lastReports.get(field) ?? EMPTY];
    if (value === last.value && (last.isFinished || !isFinished)) return;
    // A choice is among texts that the page shows anyway. Masking its echo would point it out.
    if (field.tagName === "SELECT" || !isTypedIn((name) => field.getAttribute(name) ?? "")) return;
    if (!privacy.maskInputs && !isSecret(field) && !touchesMask(field, masked)) return;
    const told: FieldValue = { value, rule: ruleInForm(field), isFinished };
    if (!told.rule && !isFinished) return;
    if (told.rule === "hidden-field" && namesAnId(field.getAttribute("name") ?? "")) return;
    lastReports.set(field, told);
    if (batch.push(told) === 1) queueMicrotask(flush);
    const joined = told.rule && value.length <= LONGEST_BOX ? valueOfBoxes(field) : undefined;
    if (joined) batch.push({ ...told, value: joined, isFinished: true });
  };
  const reportTyped = (field: HTMLElement, isFinished: boolean): void => {
    // Reading an editor's text costs a layout, so it waits for the end unless the text is sensitive.
    if (isField(field)) report(field, field.value, isFinished);
    else if (isFinished || ruleOf(field)) report(field, field.innerText, isFinished);
    flush();
  };
  const finish = (): void => {
    if (typedIn) reportTyped(typedIn, true);
    typedIn = undefined;
  };

  listen("input", (event) => {
    // `instanceof` would miss an element of a frame.
    const field = event.composedPath()[0] as HTMLElement;
    if (!(isField(field) || field.isContentEditable)) return;
    if (field !== typedIn) finish();
    typedIn = field;
    reportTyped(field, !hasFocus(field));
  });
  for (const name of ["change", "focusout", "submit", "beforeunload"] as const) listen(name, finish);
  signal.addEventListener("abort", finish);
  return { add: (field, value) => report(field, value, !hasFocus(field)), flush };
}

/** A "name" is a person's if its form asks for more about a person. */
function ruleInForm(field: Element): FieldRule | undefined {
  const rule = ruleOf(field);
  return rule === "bare-name" && field.closest("form")?.querySelector(OF_A_PERSON) ? "name" : rule;
}

function hasFocus(field: Element): boolean {
  return (field.getRootNode() as Partial<Document>).activeElement === field;
}

/** Once all the boxes around this one are filled. */
function valueOfBoxes(field: Element): string | undefined {
  if (!field.hasAttribute("maxlength")) return undefined;
  for (let group = field.parentElement, level = 0; group && level < 3; group = group.parentElement, level++) {
    const inputs = group.getElementsByTagName("input");
    if (inputs[MOST_BOXES]) return undefined;
    const boxes = [...inputs].filter(({ maxLength }) => maxLength > 0 && maxLength <= LONGEST_BOX);
    if (boxes.length < 2) continue;
    return boxes.every(({ value }) => value !== "") ? boxes.map(({ value }) => value).join("") : undefined;
  }
  return undefined;
}
