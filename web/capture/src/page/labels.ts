// The words beside a field. It is asked for at each keystroke and for each field of a snapshot, so its reading is bounded.

const LONGEST_LABEL = 100;
const MOST_NODES = 30;
/** A longer text before a field is a paragraph, and no caption. */
const LONGEST_CAPTION = 40;
const CONTROLS = "input:not([type=hidden i]), textarea, select, button";
const WITHOUT_WORDS = "select, textarea, script, style";

type Root = Document | ShadowRoot;

/** Until the page runs again. */
const labelsByTarget = new Map<Root, Map<string, Element[]>>();

export function labelsOf(field: Element): string[] {
  const root = field.getRootNode() as Root;
  const named = (field.getAttribute("aria-labelledby") ?? "").split(/\s+/, 8).map((id) => root.getElementById?.(id));
  const tied = [...tiedLabels(field, root), ...named];
  const labels = tied.flatMap((label) => (label ? [textOf(label)] : []));
  const isLabelled = labels.length > 0 || field.matches("[aria-label], [type=search i]");
  return isLabelled ? labels : [captionBefore(field)];
}

/** A field's own `labels` searches the whole document once. That suits typing, and not a snapshot of many fields. */
function tiedLabels(field: Element, root: Root): Iterable<Element | null> {
  const own = root.activeElement === field && (field as Partial<HTMLInputElement>).labels;
  return own || [field.closest("label"), ...(field.id ? (labelsIn(root).get(field.id) ?? []) : [])];
}

function labelsIn(root: Root): Map<string, Element[]> {
  const known = labelsByTarget.get(root);
  if (known) return known;
  const labels = new Map<string, Element[]>();
  for (const label of root.querySelectorAll("label[for]")) {
    const target = label.getAttribute("for") ?? "";
    labels.set(target, [label, ...(labels.get(target) ?? []).slice(0, 7)]);
  }
  labelsByTarget.set(root, labels);
  queueMicrotask(() => labelsByTarget.delete(root));
  return labels;
}

function textOf(label: Element): string {
  const walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT);
  let text = "";
  for (let read = 0; read < MOST_NODES && text.length < LONGEST_LABEL && walker.nextNode(); read++) {
    const { parentElement, nodeValue } = walker.currentNode;
    if (!parentElement?.closest(WITHOUT_WORDS)) text += `${nodeValue?.trim()} `;
  }
  return text.trim();
}

/** Many forms put words before a field without tying the two. */
function captionBefore(field: Element): string {
  const walker = document.createTreeWalker(field.getRootNode(), NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  walker.currentNode = field;
  for (let read = 0; read < MOST_NODES && walker.previousNode(); read++) {
    const node = walker.currentNode;
    if ((node as Partial<Element>).matches?.(CONTROLS)) break;
    const text = node.nodeValue?.trim() ?? "";
    if (!/\p{L}/u.test(text)) continue;
    const isOfAnother = node.parentElement?.closest(`${WITHOUT_WORDS}, button, a, label[for], h1, h2`);
    return text.length > LONGEST_CAPTION || isOfAnother ? "" : text;
  }
  return "";
}
