// A replayed page as an SVG image. The copy is made in a document without a window, and an image fetches nothing.

import {
  ROOT_ATTRIBUTE,
  canvasColour,
  force,
  freeze,
  stickyShift,
  stylesOf,
  withoutScrollbars,
} from "./picture-styles";

const XHTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";
const XML_NAME = /^(?!xmlns)[a-z_][\w.-]*$/i;
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const UNSEEN = new Set(["style", "link", "meta", "script", "noscript", "template"]);

interface Copying {
  view: Window;
  target: XMLDocument;
  /** Each gives the copy of a frame or a canvas its picture. */
  drawings: Promise<void>[];
}

function create({ target }: Copying, name: string, namespace: string | null = XHTML): HTMLElement {
  return target.createElementNS(namespace === SVG ? SVG : XHTML, XML_NAME.test(name) ? name : "span") as HTMLElement;
}

/** Through shadow roots and slots, as they are drawn. */
function drawnChildren(element: Element): Iterable<Node> {
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
  return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
}

/** Firefox does not wait for an SVG image within another, as it does for a PNG. */
function pngOf(image: HTMLImageElement): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.toDataURL();
}

function pictureWithin(element: Element): Promise<string> | undefined {
  if (element.namespaceURI !== XHTML) return undefined;
  if (element.localName === "canvas") return Promise.resolve((element as HTMLCanvasElement).toDataURL());
  const inner = element.localName === "iframe" ? (element as HTMLIFrameElement).contentDocument : null;
  return inner?.documentElement && element.clientWidth * element.clientHeight > 0
    ? pictureOf(inner).then(pngOf)
    : undefined;
}

/** What was typed and chosen is in no attribute. */
function copyFormState(element: Element, copy: Element): void {
  const { value, checked, selected } = element as HTMLInputElement & HTMLOptionElement;
  if (element.localName === "textarea") copy.textContent = value;
  if (element.localName === "option") copy.toggleAttribute("selected", selected);
  if (element.localName !== "input") return;
  copy.setAttribute("value", value);
  copy.toggleAttribute("checked", checked);
}

function copyScroll(element: Element, copy: HTMLElement, copying: Copying): void {
  if (!element.scrollLeft && !element.scrollTop) return;
  const isFlow = (child: Node): boolean =>
    child.nodeType === Node.ELEMENT_NODE
      ? copying.view.getComputedStyle(child as Element).display === "inline"
      : child.nodeType === Node.TEXT_NODE && Boolean(child.textContent?.trim());
  // Text and inline elements cannot be moved by themselves.
  if ([...drawnChildren(element)].some(isFlow)) {
    const box = create(copying, "playhead-scrolled");
    force(box.style, { display: "block" });
    while (copy.firstChild) box.append(copy.firstChild);
    copy.append(box);
  }
  const translate = `${-element.scrollLeft}px ${-element.scrollTop}px`;
  for (const child of copy.children) force((child as HTMLElement).style, { translate });
}

function copyOf(element: Element, copying: Copying, isInShadow: boolean): HTMLElement {
  const [picture, computed] = [pictureWithin(element), copying.view.getComputedStyle(element)];
  const copy = picture ? create(copying, "img") : create(copying, element.localName, element.namespaceURI);
  for (const { name, value } of element.attributes) {
    if (name === "xlink:href") copy.setAttribute("href", value);
    else if (XML_NAME.test(name)) copy.setAttribute(name, value);
  }
  const isFrozen = isInShadow || element.shadowRoot !== null;
  if (isFrozen || picture) freeze(copy.style, computed);
  if (/auto|scroll/.test(computed.overflow)) force(copy.style, withoutScrollbars(element as HTMLElement));
  // In an image nothing is a link, and so nothing looks like one.
  if (element.matches(":any-link"))
    force(copy.style, { color: computed.color, "text-decoration": computed.textDecoration });
  if (computed.position === "sticky") force(copy.style, stickyShift(element as HTMLElement));
  if (element.localName === "dialog" && element.matches(":modal")) {
    const backdrop = copying.view.getComputedStyle(element, "::backdrop").backgroundColor;
    freeze(copy.style, computed);
    force(copy.style, { "z-index": "2147483647", outline: `100vmax solid ${backdrop}` });
  }
  if (picture) {
    copying.drawings.push(picture.then((src) => copy.setAttribute("src", src)));
    return copy;
  }
  for (const child of drawnChildren(element)) {
    if (child.nodeType === Node.TEXT_NODE) copy.append(child.textContent ?? "");
    if (child.nodeType !== Node.ELEMENT_NODE || UNSEEN.has((child as Element).localName)) continue;
    copy.append(copyOf(child as Element, copying, isFrozen));
  }
  copyFormState(element, copy);
  if (element !== element.ownerDocument.scrollingElement) copyScroll(element, copy, copying);
  return copy;
}

/** What the document's viewport shows at the time of the call. */
export async function pictureOf(source: Document): Promise<HTMLImageElement> {
  const view = source.defaultView;
  if (!view || !source.documentElement) throw new Error("The replay shows no page.");
  const copying: Copying = { view, target: document.implementation.createDocument(SVG, "svg"), drawings: [] };
  const [width, height] = [`${view.innerWidth}px`, `${view.innerHeight}px`];
  const { fontSize, overflow } = view.getComputedStyle(source.documentElement);

  const root = copyOf(source.documentElement, copying, false);
  root.setAttribute(ROOT_ATTRIBUTE, "");
  force(root.style, { "font-size": fontSize, overflow: "visible" });
  // The viewport takes the body's overflow, unless the root has its own.
  const body = root.querySelector("body");
  if (body && overflow === "visible") force(body.style, { overflow });

  const viewport = create(copying, "playhead-viewport");
  force(viewport.style, { all: "initial", position: "absolute", width, height });
  force(viewport.style, { left: `${-view.scrollX}px`, top: `${-view.scrollY}px` });
  viewport.append(root);
  const [styles, holder] = [create(copying, "style", SVG), create(copying, "foreignObject", SVG)];
  styles.textContent = stylesOf(source, view);
  force(holder.style, { all: "revert", width, height });
  holder.append(viewport);

  // The page's own rules for `svg` and `*` reach these elements too.
  const svg = copying.target.documentElement;
  force(svg.style, { all: "revert", width, height, "font-size": fontSize, background: canvasColour(source, view) });
  Object.entries({ width, height }).forEach(([name, value]) => svg.setAttribute(name, value));
  svg.append(styles, holder);
  await Promise.all(copying.drawings);
  return imageOf(svg);
}

async function imageOf(svg: Element): Promise<HTMLImageElement> {
  const text = new XMLSerializer().serializeToString(svg).replace(NOT_XML, "\ufffd");
  const image = Object.assign(new Image(), { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}` });
  await image.decode().catch(() => Promise.reject(new Error("The browser could not draw the replayed page.")));
  return image;
}
