// Measures where the page shows text, so that the server can take from a screenshot what it takes from the replay.

import type { Box } from "@playhead/recording";
import { record } from "@rrweb/record";
import { digestOf } from "../boxes/digest";
import { type Area, Clips, fractionsOf, holderOf, isLegible, overlap, pictureArea, widened } from "./clips";
import { type Field, isField, isSecret } from "./fields";
import { generatedAreas, isOpaque } from "./opaque";
import type { MaskOptions } from "./options";
import { blockedBy, TYPED_TEXT } from "./replay";

export interface Measurement {
  boxes: Box[];
  /** The document and its open shadow roots. */
  roots: Root[];
  /** An animation moves one of the boxes. */
  isMoving: boolean;
}

type Root = Document | ShadowRoot;
/** A node, and the text of it that is shown. Without one, a box is always filled. */
type Source = [Node, string] | undefined;

const WITHOUT_TEXT = ["checkbox", "radio", "range", "color", "hidden"];
const CAPTIONED = ["submit", "button", "reset"];
/** What a keyframe may have without moving anything. */
const IN_PLACE =
  /^(offset|computedOffset|easing|composite|opacity|visibility|filter|boxShadow|background.*|.*[cC]olor)$/;
/** An element this far from the picture may still have a tooltip in it. */
const NEARBY = 200;
const BUBBLE = { width: 300, height: 120 };

/** Its time is linear in the page's size, and only what is near the viewport has its style read. */
export function measureBoxes(options: MaskOptions): Measurement {
  const [roots, nodes]: [Root[], (Element | Text)[]] = [[document], []];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode as Element | Text;
      nodes.push(node);
      if (!isText(node) && node.shadowRoot) roots.push(node.shadowRoot);
    }
  }
  const survey = new Survey(options, animatedIn(roots));
  for (const node of nodes) {
    if (isText(node)) survey.addText(node);
    else if (node.localName !== options.hostTag) survey.addElement(node);
  }
  return { boxes: survey.boxes, roots, isMoving: survey.isMoving || isInTransition() };
}

/** `instanceof` would miss a node that was made in a frame, and then moved here. */
function isText(node: Node): node is Text {
  return node.nodeType === Node.TEXT_NODE;
}

/** A view transition shows pictures of the page as it was. */
function isInTransition(): boolean {
  return (
    CSS.supports("selector(:active-view-transition)") && document.querySelector(":active-view-transition") !== null
  );
}

function animatedIn(roots: Root[]): Map<Element, boolean> {
  const animated = new Map<Element, boolean>();
  for (const { effect, playState } of roots.flatMap((root) => root.getAnimations())) {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement)
      continue;
    const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !IN_PLACE.test(name)));
    animated.set(effect.target, moves || animated.get(effect.target) === true);
  }
  return animated;
}

class Survey {
  readonly boxes: Box[] = [];
  isMoving = false;
  private readonly picture = pictureArea();
  private readonly nearby = widened(this.picture, NEARBY, NEARBY);
  private readonly range = document.createRange();
  private readonly clips: Clips;
  private readonly blocked: string;

  constructor(
    private readonly options: MaskOptions,
    animated: Map<Element, boolean>,
  ) {
    this.clips = new Clips(this.picture, animated);
    this.blocked = blockedBy(options);
  }

  addText(text: Text): void {
    const holder = holderOf(text);
    if (!holder || !/\S/.test(text.data)) return;
    this.range.selectNodeContents(text);
    const areas = [...this.range.getClientRects()].filter((area) => isLegible(overlap(area, this.picture)));
    if (areas.length === 0 || !isShown(holder)) return;
    const clip = this.clips.of(holder);
    const field = text.parentElement?.closest(TYPED_TEXT);
    const isMasked = this.options.privacy.maskText || (field && this.masks(field));
    if (this.add(areas, clip.content, isMasked ? undefined : [text, text.data])) this.isMoving ||= clip.isMoving;
  }

  addElement(element: Element): void {
    const box = element.getBoundingClientRect();
    const isLaidOut = box.width > 0 || box.height > 0 || box.left !== 0 || box.top !== 0;
    if (!isLaidOut || !isLegible(overlap(widened(box, 1, 1), this.nearby)) || !isShown(element)) return;
    const clip = this.clips.of(element);
    for (const { area, isInFlow } of generatedAreas(element, box))
      this.add([area], isInFlow ? clip.content : this.picture, undefined);
    if (hasBubble(element)) this.add([widened(box, BUBBLE.width, BUBBLE.height)], this.picture, undefined);
    for (const source of this.sourcesOf(element))
      if (this.add([box], clip.own, source)) this.isMoving ||= clip.isMoving;
  }

  /** The element's box is kept only if all of them are. */
  private sourcesOf(element: Element): Source[] {
    if (element.matches(this.blocked) || isOpaque(element, getComputedStyle(element))) return [undefined];
    if (element.matches('img, input[type="image" i]')) return this.ofImage(element as HTMLImageElement);
    return isField(element) ? this.ofField(element) : [];
  }

  private ofImage(image: HTMLImageElement): Source[] {
    if (image.src.startsWith("blob:")) return [undefined];
    const sources: Source[] = [[image, image.src]];
    // Until it has loaded, its `alt` stands in.
    return image.alt && !image.naturalWidth ? [...sources, [image, image.alt]] : sources;
  }

  private ofField(field: Field): Source[] {
    if (WITHOUT_TEXT.includes(field.type)) return [];
    if (CAPTIONED.includes(field.type)) return field.value ? [[field, field.value]] : [];
    if ("options" in field) return this.masks(field) ? [undefined] : ofList(field);
    // A suggestion, or half a date, is shown while the value is empty.
    if (field.matches(":autofill") || field.validity.badInput) return [undefined];
    if (field.value) return [this.masks(field) || field.type === "file" ? undefined : [field, field.value]];
    return field.placeholder ? [[field, field.placeholder]] : [];
  }

  private masks(field: Element): boolean {
    return this.options.privacy.maskInputs || isSecret(field);
  }

  /** Gives false if none of it is seen. */
  private add(areas: Area[], clip: Area, source: Source): boolean {
    const seen = areas.map((area) => overlap(area, clip)).filter(isLegible);
    if (seen.length === 0) return false;
    const rects = seen.map((area) => fractionsOf(area, this.picture));
    const nodeId = source ? record.mirror.getId(source[0]) : -1;
    this.boxes.push(source && nodeId > 0 ? { nodeId, digest: digestOf(source[1]), rects } : { rects });
    return true;
  }
}

/** The browser's complaint about a field may quote its value, and a page cannot ask whether it is shown. */
function hasBubble(element: Element): boolean {
  if (!isField(element) || !element.value || !element.matches(":focus")) return false;
  return (element.validity.typeMismatch && !element.form?.noValidate) || element.validity.customError;
}

/** A list shows the texts of its options, and not its value. */
function ofList(list: HTMLSelectElement): Source[] {
  const shown = list.multiple || list.size > 1 ? list.options : list.selectedOptions;
  return [...shown].flatMap((option): Source[] =>
    option.hasAttribute("label")
      ? [undefined]
      : [...option.childNodes].map((node) => (isText(node) ? [node, node.data] : undefined)),
  );
}

/** The content of a closed `details` has rectangles too. */
function isShown(element: Element): boolean {
  const { visibility, display } = getComputedStyle(element);
  return visibility === "visible" && (display === "contents" || element.checkVisibility());
}
