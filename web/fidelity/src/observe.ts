export interface SeenElement {
  /** Tags, ids and classes from the root down, through shadow roots and frames. */
  path: string;
  box: { x: number; y: number; width: number; height: number };
  /** For an inline element in a proportional font: the text around it, which places and sizes it. */
  proportionalText?: string;
  /** The element's own text nodes, and a field's value. */
  text: string;
  attributes: Record<string, string>;
  css: string;
}

/** Lists a document's elements in order. It runs in the browser, so it can use nothing outside itself. */
export function observe(root: Element): SeenElement[] {
  const seen: SeenElement[] = [];

  function visit(element: Element, parentPath: string): void {
    // The player adds this class to what the pointer is over.
    const classes = [...element.classList].filter((name) => name !== ":hover");
    const name = [element.localName + (element.id && `#${element.id}`), ...classes].join(".");
    const path = `${parentPath}/${name}`;
    const { x, y, width, height } = element.getBoundingClientRect();
    const { display, fontFamily } = getComputedStyle(element);
    // A frame's elements fail `instanceof`, so these are told by their properties.
    const { sheet } = element as Partial<HTMLStyleElement>;
    const { contentDocument } = element as Partial<HTMLIFrameElement>;
    const value = element.matches("input, textarea, select") ? (element as HTMLInputElement).value : "";
    const textNodes = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);

    seen.push({
      path,
      box: { x, y, width, height },
      proportionalText:
        display === "inline" && fontFamily !== "monospace" ? element.parentElement?.textContent : undefined,
      text: sheet ? "" : textNodes.map((node) => node.textContent).join("") + value,
      attributes: Object.fromEntries([...element.attributes].map((item) => [item.name, item.value])),
      css: [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("\n"),
    });

    for (const child of element.shadowRoot?.children ?? []) visit(child, `${path}/(shadow)`);
    if (contentDocument?.documentElement) visit(contentDocument.documentElement, `${path}/(frame)`);
    for (const child of element.children) visit(child, path);
  }

  visit(root, "");
  return seen;
}
