import { type Fields, fieldsOf, itemsOf, numberOf } from "../model/json";
import { clamp } from "../model/sorted";

/** The selected text. Selecting lays the page out, so a range follows the page's changes until it is shown. */
export class SelectedText {
  private range: Range | undefined;
  private isSelected = false;
  private isShown = true;
  private shownIn: Selection | null | undefined;

  constructor(private readonly nodeOf: (id: unknown) => Node | null) {}

  note({ ranges }: Fields): void {
    const { start, startOffset, end, endOffset } = fieldsOf(itemsOf(ranges)[0]);
    const [first, last] = [this.nodeOf(start), this.nodeOf(end)];
    [this.isSelected, this.isShown] = [false, false];
    if (!first || !last) return;
    // One for all, since each range slows every change of its document.
    this.range ??= (first.ownerDocument ?? (first as Document)).createRange();
    this.range.setStart(first, offsetIn(first, startOffset));
    this.range.setEnd(last, offsetIn(last, endOffset));
    this.isSelected = true;
  }

  show(): void {
    if (this.isShown) return;
    this.isShown = true;
    this.shownIn?.removeAllRanges();
    if (!this.range || !this.isSelected || this.range.collapsed) return;
    const { startContainer, startOffset, endContainer, endOffset } = this.range;
    this.shownIn = startContainer.ownerDocument?.getSelection();
    this.shownIn?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
  }
}

/** Redaction may have made a text shorter than it was. */
function offsetIn(node: Node, offset: unknown): number {
  return clamp(numberOf(offset) ?? 0, 0, node.nodeValue?.length ?? node.childNodes.length);
}
