// What a page shows that is in no node of its replay.

import { type Area, widened } from "./clips";

const DRAWN = new Set(["canvas", "video", "embed", "object", "iframe", "frame", "fencedframe"]);
const QUOTED = /(?<!url\()"((?:[^"\\]|\\.)*)"/g;
/** An icon font draws such a name as a sign. */
const ICON_NAME = /^[a-z_]+$/;
const EVERYWHERE = widened({ left: 0, top: 0, right: 0, bottom: 0 }, Infinity, Infinity);

const closedHosts = new WeakSet<Element>();
const closingClasses = new WeakMap<object, boolean>();

/** Nothing tells of a closed shadow root afterwards. */
export function noteClosedRoots(): void {
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    if (root.mode === "closed") closedHosts.add(this);
    return root;
  };
}

export function isOpaque(element: Element, style: CSSStyleDeclaration): boolean {
  if (DRAWN.has(element.localName) || hasClosedRoot(element)) return true;
  if (element instanceof SVGUseElement) return Boolean(usedBy(element)?.querySelector("text") ?? isSvgText(element));
  // A blob is a file of the user's own, of which replay has nothing.
  return style.backgroundImage.includes('url("blob:');
}

function usedBy(use: SVGUseElement): Element | null | undefined {
  return (use.getRootNode() as Partial<Document>).getElementById?.(use.href.baseVal.slice(1));
}

function isSvgText(use: SVGUseElement): boolean {
  return usedBy(use) instanceof SVGTextElement;
}

/** One that was made before the recorder started is known by its host's code, or by a host that seems empty. */
function hasClosedRoot(element: Element): boolean {
  if (closedHosts.has(element)) return true;
  if (element.shadowRoot || !element.localName.includes("-")) return false;
  const { constructor } = element;
  if (constructor === HTMLElement) return false;
  const closes = closingClasses.get(constructor) ?? /mode:\s*["'`]closed/.test(String(constructor));
  closingClasses.set(constructor, closes);
  return closes || (element.childElementCount === 0 && !element.textContent?.trim());
}

/** Where a style sheet puts words around the element. They may be an attribute's, and have no rectangles to ask for. */
export function generatedAreas(element: Element, box: Area): { area: Area; isInFlow: boolean }[] {
  return ["::before", "::after"].flatMap((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    if (!hasWords(element, style.content)) return [];
    if (style.display === "none" || style.visibility !== "visible" || style.opacity === "0") return [];
    const isInFlow = style.position !== "absolute" && style.position !== "fixed";
    return [{ area: isInFlow ? withOverflow(element, box) : placedArea(element, style), isInFlow }];
  });
}

function hasWords(element: Element, content: string): boolean {
  const text = Array.from(content.matchAll(QUOTED), ([, quoted]) => quoted).join("");
  if (!/[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(text)) return false;
  return !ICON_NAME.test(text) || [...element.attributes].some(({ name, value }) => name !== "class" && value === text);
}

function withOverflow({ scrollWidth, scrollHeight }: Element, { left, top, right, bottom }: Area): Area {
  return { left, top, right: Math.max(right, left + scrollWidth), bottom: Math.max(bottom, top + scrollHeight) };
}

/** Such as a tooltip's. A transform is taken to move it by its own size at most. */
function placedArea(element: Element, style: CSSStyleDeclaration): Area {
  const isPositioned = getComputedStyle(element).position !== "static";
  const holder = isPositioned ? element : (element as Partial<HTMLElement>).offsetParent;
  if (style.position === "fixed" || !holder) return EVERYWHERE;
  const sum = (...lengths: string[]): number => lengths.reduce((all, length) => all + (parseFloat(length) || 0), 0);
  const origin = holder.getBoundingClientRect();
  const [left, top] = [origin.left + sum(style.left, style.marginLeft), origin.top + sum(style.top, style.marginTop)];
  const width = sum(style.width, style.paddingLeft, style.paddingRight);
  const height = sum(style.height, style.paddingTop, style.paddingBottom);
  const area = { left, top, right: left + width, bottom: top + height };
  return style.transform === "none" && style.translate === "none" ? area : widened(area, width, height);
}
