// Runs in the page, as a bundle.

import { isSecret, labelOf, touchesMask } from "@playhead/capture/page";
import type { Rect } from "@playhead/recording";

const QUIET_MS = 100;
const LONGEST_UNREST_MS = 1000;
/** Frameworks number their ids anew at each load. */
const MADE_UP_ID = /\d{3}|[:«]|^(radix|headlessui|mui|react|ember)/;

export interface Facts {
  testId?: string;
  label?: string;
  css: string;
  /** A name for the parameter, if what is typed here is secret. */
  secretName?: string;
  isMasked: boolean;
  /** In its own frame. */
  box: Rect;
}

export function inspect(element: Element, masked: string | undefined): Facts {
  const { x, y, width, height } = element.getBoundingClientRect();
  const label = labelOf(element);
  const name = element.getAttribute("name") || label || element.id || "secret";
  return {
    testId: element.getAttribute("data-testid") || undefined,
    label,
    css: cssOf(element),
    secretName: element.matches("input, textarea, select, [contenteditable]") && isSecret(element) ? name : undefined,
    isMasked: touchesMask(element, masked),
    box: { x, y, width, height },
  };
}

/** The shortest path that ends at an element with a name of its own. */
function cssOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const withAttribute = (name: string): string =>
    element.getAttribute(name) ? `${element.localName}[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]` : "";
  const byId = element.id && !MADE_UP_ID.test(element.id) ? `#${CSS.escape(element.id)}` : "";
  const tag = CSS.escape(element.localName);
  const own = [withAttribute("data-testid"), byId, withAttribute("name"), tag].find(
    (css) => css && root.querySelectorAll(css).length === 1,
  );
  const host = root instanceof ShadowRoot ? `${cssOf(root.host)} ` : "";
  if (own) return host + own;
  const alike = [...(element.parentNode?.children ?? [])].filter(({ localName }) => localName === element.localName);
  const step = alike.length > 1 ? `${tag}:nth-of-type(${alike.indexOf(element) + 1})` : tag;
  return element.parentElement ? `${cssOf(element.parentElement)} > ${step}` : host + step;
}

export function untilQuiet(): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => resolve(observer.disconnect());
    let timer = setTimeout(end, QUIET_MS);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(end, QUIET_MS);
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(end, LONGEST_UNREST_MS);
  });
}
