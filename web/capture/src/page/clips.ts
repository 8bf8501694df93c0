// Where an element's content can be seen. In doubt an area is too large, since text outside its box would be kept.

import type { BoxRect } from "@playhead/recording";

export type Area = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

interface Clip {
  /** Of the element's own box. */
  own: Area;
  content: Area;
  /** Of absolutely positioned descendants, which pass the ancestors that are not positioned. */
  positioned: Area;
  isMoving: boolean;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
const HIDDEN: Clip = { own: NOWHERE, content: NOWHERE, positioned: NOWHERE, isMoving: false };
/** `overflow` does nothing on other boxes. */
const CLIPPING_DISPLAY = /^(block|flow-root|list-item|table-cell|(inline-)?(flex|grid)|inline-block|-webkit-box)$/;
const TOP_LAYER = ":modal, :popover-open, :fullscreen";
const WIDEST_SCROLL_BAR = 64;
/** A fraction is sent in so many steps. */
const STEPS = 100_000;

export function overlap(one: Area, other: Area): Area {
  return {
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  };
}

export function widened({ left, top, right, bottom }: Area, x: number, y: number): Area {
  return { left: left - x, top: top - y, right: right + x, bottom: bottom + y };
}

/** Text for screen readers is put in a box of one pixel. */
export function isLegible({ left, top, right, bottom }: Area): boolean {
  return right - left > 1 && bottom - top > 1;
}

/** The part of the page that a screenshot shows, scroll bars included. A pinch makes it smaller. */
export function pictureArea(): Area {
  const { offsetLeft: left = 0, offsetTop: top = 0, scale = 1, width = 0, height = 0 } = visualViewport ?? {};
  // On a phone the window may be far larger than the screen.
  const withBar = (seen: number, whole: number): number =>
    Math.abs(whole - seen * scale) * devicePixelRatio <= WIDEST_SCROLL_BAR ? whole / scale : seen;
  return { left, top, right: left + withBar(width, innerWidth), bottom: top + withBar(height, innerHeight) };
}

export function fractionsOf(area: Area, picture: Area): BoxRect {
  const [width, height] = [picture.right - picture.left, picture.bottom - picture.top];
  const [x, y] = [(area.left - picture.left) / width, (area.top - picture.top) / height];
  const sizes = [x, y, (area.right - area.left) / width, (area.bottom - area.top) / height];
  return sizes.map((size) => Math.round(size * STEPS) / STEPS) as BoxRect;
}

/** The element in whose box a node is laid out. */
export function holderOf(node: Element | Text): Element | undefined {
  return node.assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
}

/** For one moment. Each element's style is read once at most. */
export class Clips {
  private readonly known = new Map<Element, Clip>();
  private readonly whole: Clip;

  /** `animated` tells of each element with a running animation whether that moves it. */
  constructor(
    picture: Area,
    private readonly animated: Map<Element, boolean>,
  ) {
    this.whole = { own: picture, content: picture, positioned: picture, isMoving: false };
  }

  of(element: Element | undefined): Clip {
    if (!element) return this.whole;
    const clip = this.known.get(element) ?? this.read(element);
    this.known.set(element, clip);
    return clip;
  }

  private read(element: Element): Clip {
    const style = getComputedStyle(element);
    const { position, display } = style;
    const isLifted = (position === "fixed" || position === "absolute") && element.matches(TOP_LAYER);
    const outer = isLifted ? this.whole : this.of(holderOf(element));
    if (outer === HIDDEN || display === "contents") return outer;
    if (style.opacity === "0" && !this.animated.has(element)) return HIDDEN;

    const own = position === "fixed" ? this.whole.own : position === "absolute" ? outer.positioned : outer.content;
    // The root's and the body's `overflow` may be the viewport's.
    const mayClip = element !== document.body && element !== document.documentElement && CLIPPING_DISPLAY.test(display);
    const content = mayClip && element instanceof HTMLElement ? overlap(own, overflowEdge(element, style)) : own;
    const holdsPositioned = position !== "static" || style.transform !== "none";
    const isMoving = outer.isMoving || this.animated.get(element) === true;
    return { own, content, positioned: holdsPositioned ? content : outer.positioned, isMoving };
  }
}

function overflowEdge(element: Element, { overflowX, overflowY, overflowClipMargin }: CSSStyleDeclaration): Area {
  const clips = (overflow: string): boolean =>
    overflow !== "visible" && (overflow !== "clip" || overflowClipMargin === "0px");
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return widened({ left, top, right, bottom }, clips(overflowX) ? 0 : Infinity, clips(overflowY) ? 0 : Infinity);
}
