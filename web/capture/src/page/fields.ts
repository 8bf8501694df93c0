import { SECRET_WORDS } from "../mask/names";

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export const EDITABLE = '[contenteditable]:not([contenteditable="false"])';

const SECRET_MARKS = [
  '[type="password" i]',
  // rrweb sets it when a page reveals a password.
  "[data-rr-is-password]",
  '[autocomplete*="cc-" i]',
  '[name="card" i]',
  '[name="otp" i]',
  ...["name", "id", "autocomplete"].flatMap((name) => SECRET_WORDS.map((word) => `[${name}*="${word}" i]`)),
];
// A blocked element loses its type, so replay would draw these as text boxes.
const NOT_TYPED_IN = ["hidden", "checkbox", "radio", "submit", "button"].map((type) => `[type="${type}" i]`);

export const SECRET_FIELDS = ["input", "textarea", "select"]
  .map((tag) => `${tag}:not(${NOT_TYPED_IN.join()}):is(${SECRET_MARKS.join()})`)
  .join();

const SECRET_CAPTION = new RegExp(SECRET_WORDS.join("|"), "i");
const everSecret = new WeakSet<Element>();

export function isField(element: Element): element is Field {
  return ["INPUT", "TEXTAREA", "SELECT"].includes(element.tagName);
}

/** Also by its caption, which no selector can read. */
export function isSecret(element: Element): boolean {
  const labels = isField(element) ? [...(element.labels ?? [])].map((label) => label.textContent) : [];
  const captions = ["aria-label", "placeholder", "name", "id"].map((name) => element.getAttribute(name));
  const isMarked = element.matches(`${SECRET_FIELDS}, input[type="hidden" i]`);
  if (isMarked || SECRET_CAPTION.test([...labels, ...captions].join())) everSecret.add(element);
  return everSecret.has(element);
}
