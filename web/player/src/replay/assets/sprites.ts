// A `use` element cannot refer to a `data:` URL. So the drawings of an SVG file are copied into the replayed page.

import { assetUrl } from "@playhead/recording";
import type { Contents } from "./contents";

const SVG = "http://www.w3.org/2000/svg";
/** None of them runs, loads, animates or styles anything else. */
const DRAWING = new Set(
  `svg g defs symbol use path rect circle ellipse line polyline polygon text tspan linearGradient radialGradient stop
  pattern clipPath mask marker`.split(/\s+/),
);
const HIDDEN = "position: absolute !important; width: 0 !important; height: 0 !important; overflow: hidden !important";

interface Sprite {
  drawing: Element;
  /** Keeps its ids apart from the page's. */
  prefix: string;
  roots: WeakSet<Node>;
}

function parse(dataUrl: string): Element | undefined {
  const [, encoding, data] = /^data:image\/svg\+xml[^,]*?(;base64)?,([^#]*)/i.exec(dataUrl) ?? [];
  if (!data) return undefined;
  try {
    const bytes = encoding && Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
    const text = bytes ? new TextDecoder().decode(bytes) : decodeURIComponent(data);
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return root.namespaceURI === SVG && root.localName === "svg" ? root : undefined;
  } catch {
    return undefined;
  }
}

function copyOf(source: Element, target: Document, prefix: string): Element {
  const copy = target.createElementNS(SVG, source.localName);
  for (const { localName: name, value } of source.attributes) {
    if (name === "id") copy.id = prefix + value;
    else if (name === "href") copy.setAttribute(name, `#${prefix}${value.startsWith("#") ? value.slice(1) : ""}`);
    else if (/^(?!on|xmlns)[a-z][\w-]*$/i.test(name))
      copy.setAttribute(name, value.replace(/(?<=url\(["']?#)/g, prefix));
  }
  for (const child of source.childNodes) {
    if (child instanceof Text) copy.append(child.data);
    else if (child instanceof Element && DRAWING.has(child.localName)) copy.append(copyOf(child, target, prefix));
  }
  return copy;
}

export class Sprites {
  private readonly sprites = new Map<string, Sprite | undefined>();
  private readonly unplaced = new Map<unknown, Sprite>();

  constructor(private readonly contents: Contents) {}

  /** What the `use` element with that id refers to in place of the address, if the file is there. */
  reference(address: string, nodeId: unknown): string | undefined {
    const url = assetUrl(address, this.contents.base) ?? "";
    if (!this.sprites.has(url)) {
      const drawing = parse(this.contents.dataUrl(url) ?? "");
      this.sprites.set(url, drawing && { drawing, prefix: `playhead-${this.sprites.size}-`, roots: new WeakSet() });
    }
    const sprite = this.sprites.get(url);
    if (sprite) this.unplaced.set(nodeId, sprite);
    return sprite && `#${sprite.prefix}${/#(.*)/.exec(address)?.[1] ?? sprite.drawing.id}`;
  }

  /** An id is found only within its own document or shadow root, so each gets a copy. */
  place(nodeOf: (id: unknown) => Node | null): void {
    for (const [id, { drawing, prefix, roots }] of this.unplaced) {
      const user = nodeOf(id);
      if (!user?.isConnected || !user.ownerDocument) continue;
      const root = user.getRootNode();
      const parent = root === user.ownerDocument ? user.ownerDocument.documentElement : root;
      if (roots.has(parent)) continue;
      roots.add(parent);
      const holder = user.ownerDocument.createElementNS(SVG, "svg");
      holder.setAttribute("style", HIDDEN);
      holder.append(copyOf(drawing, user.ownerDocument, prefix));
      holder.firstElementChild?.setAttribute("id", prefix + drawing.id);
      parent.appendChild(holder);
    }
    this.unplaced.clear();
  }
}
