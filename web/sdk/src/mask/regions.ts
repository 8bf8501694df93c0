// rrweb's own selectors stop at a shadow root, and its mask leaves attributes such as `title` readable.
// These change rrweb's data in place, and are called while the page is still as that data describes it.

import { asterisks, isWithin, nodeOf, type PageContext, READABLE_ATTRIBUTE } from "@playhead/capture/parts";
import { mutationOf, type RrwebEvent, type SerializedNode } from "../record/mutations";

/** Not in its children. */
export function maskRegionsInNode(node: SerializedNode, { masked }: PageContext): void {
  if (!masked) return;
  const { id, textContent, attributes = {} } = node;
  if (textContent) node.textContent = maskedText(id, textContent, masked);
  for (const name in attributes) {
    const value = attributes[name];
    const isReadable = name === "value" || READABLE_ATTRIBUTE.test(name);
    if (isReadable && typeof value === "string" && isIn(nodeOf(id), masked)) attributes[name] = asterisks(value);
  }
}

export function maskRegionsInMutation(event: RrwebEvent, context: PageContext): void {
  const [mutation, { masked, blocked }] = [mutationOf(event), context];
  if (!mutation || !masked) return;
  if (blocked) {
    const isOpen = (id: number): boolean => !isIn(nodeOf(id), blocked);
    mutation.adds = mutation.adds.filter(({ parentId }) => isOpen(parentId));
    mutation.texts = mutation.texts.filter(({ id }) => isOpen(id));
    mutation.attributes = mutation.attributes.filter(({ id }) => isOpen(id));
  }
  for (const { node } of mutation.adds) maskRegionsInNode(node, context);
  for (const text of mutation.texts) text.value &&= maskedText(text.id, text.value, masked);
  for (const change of mutation.attributes) maskRegionsInNode(change, context);
}

function maskedText(id: number, text: string, masked: string): string {
  const node = nodeOf(id);
  return text.trim() && isIn(node, masked) && node?.parentNode?.nodeName !== "STYLE" ? asterisks(text) : text;
}

function isIn(node: Node | null, selector: string): boolean {
  // A text may lie in a shadow root itself.
  const element =
    node?.nodeType === Node.ELEMENT_NODE
      ? node
      : (node?.parentElement ?? (node?.parentNode as ShadowRoot | null)?.host);
  return Boolean(element && isWithin(element as Element, selector));
}
