import { cut } from "../json";
import { MAX_CHARS } from "../limits";
import { EDITABLE, isField } from "./fields";
import type { MaskOptions } from "./options";

const ROLES = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"];
const CONTROLS = ["button, a, input, select, textarea, summary", ...ROLES.map((role) => `[role="${role}"]`)].join();
const NOT_A_CAPTION = `select, textarea, script, style, ${EDITABLE}`;

/** The nearest control, else the element that was hit. It looks into open shadow roots. */
export function targetOf(event: Event): Element | undefined {
  const path = event.composedPath().filter((step) => step instanceof Element);
  return path.find((element) => element.matches(CONTROLS)) ?? path[0];
}

/** Whether it lies in a masked region or holds one, so that its text may be that region's. */
export function touchesMask(element: Element, masked: string | undefined): boolean {
  if (!masked) return false;
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  const isInside = element.closest(masked) || (host?.nodeType && touchesMask(host, masked));
  return Boolean(isInside || element.querySelector(masked));
}

export function describe(element: Element, { privacy, masked }: MaskOptions): Record<string, string | undefined> {
  const attribute = (name: string): string | undefined =>
    cut(element.getAttribute(name) ?? "", MAX_CHARS.attribute) || undefined;
  return {
    tag: cut(element.tagName.toUpperCase(), MAX_CHARS.tag),
    role: attribute("role"),
    testId: attribute("data-testid"),
    id: attribute("id"),
    name: attribute("name"),
    label: privacy.maskText || touchesMask(element, masked) ? undefined : labelOf(element),
  };
}

export function labelOf(element: Element): string | undefined {
  const root = element.getRootNode() as Partial<Document>;
  const named = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => root.getElementById?.(id));
  // The text of a whole section is no label.
  const hasOwnText = element.matches(`${CONTROLS}, label`) || element.childElementCount === 0;
  const candidates = [
    named.map(captionIn).join(" "),
    element.getAttribute("aria-label"),
    isField(element) ? [...(element.labels ?? [])].map(captionIn).join(" ") : null,
    element.matches('input:is([type="submit"], [type="button"], [type="reset"])')
      ? element.getAttribute("value")
      : null,
    hasOwnText ? captionIn(element) : null,
    ...["placeholder", "alt", "title"].map((name) => element.getAttribute(name)),
  ];
  const label = candidates.map((text) => text?.replace(/\s+/g, " ").trim()).find(Boolean);
  return label && cut(label, MAX_CHARS.label);
}

/** Without what was typed or can be chosen. */
function captionIn(node: Node | null | undefined): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.closest(NOT_A_CAPTION)) return "";
  return [...node.childNodes].map(captionIn).join("");
}
