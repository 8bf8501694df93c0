// A page on which each part ends up elsewhere if events are applied in one go than if they are shown one by one.

import type { Recording } from "@playhead/recording";
import { recordingOf } from "@playhead/testing";
import { added, documentOf, element, mutation, type Node, rrweb, snapshot, text } from "./events";

export const HIDDEN_MS = 700;
export const SETTLED_MS = 1500;

const STYLES = `body { margin: 0 }
  section { float: left; width: 120px; height: 200px; overflow: hidden }
  section p { height: 100px; margin: 0 }
  .lazy { content-visibility: auto; contain-intrinsic-size: auto 10px }
  button:hover { color: rgb(255, 0, 0) }`;
const LAZY_INLINE = "content-visibility: auto; contain-intrinsic-size: auto 10px";

function scroller(id: string, attributes: object = {}, rowAttributes: object = {}): Node {
  const rows = Array.from({ length: 40 }, (_, row) => element("div", rowAttributes, element("p", {}, `Row ${row}`)));
  return element("section", { id, ...attributes }, ...rows);
}

export function restlessRecording(): Recording {
  const lazy = [scroller("lazy", {}, { class: "lazy" }), scroller("inline", {}, { style: LAZY_INLINE })];
  const [hidden, growing, moved] = [scroller("hidden"), scroller("growing"), scroller("moved")];
  const [button, field, words] = [element("button", {}, "Pay"), element("input"), element("b", {}, "blue mug")];
  const [line, source] = [element("h1", {}, words), text("a { content-visibility: auto }")];
  const parts = [...lazy, hidden, growing, moved, button, field, line, element("code", {}, source)];
  const body = element("body", {}, ...parts);
  const root = documentOf(body, element("head", {}, element("style", { _cssText: STYLES })));
  const scrolled = (atMs: number, { id }: Node, y: number) => rrweb(atMs, 3, { source: 3, id, x: 0, y });
  const changed = (atMs: number, { id }: Node, attributes: object) =>
    mutation(atMs, { attributes: [{ id, attributes }] });
  const prepended = (atMs: number, parent: Node, node: Node) =>
    mutation(atMs, { adds: [{ parentId: parent.id, nextId: (parent.childNodes as Node[])[0]?.id, node }] });
  const events = [
    ...snapshot(0, root),
    ...lazy.flatMap((it) => [scrolled(100, it, 200), scrolled(400, it, 3000)]),
    ...[hidden, growing, moved].map((it) => scrolled(100, it, 100)),
    changed(HIDDEN_MS, hidden, { style: "display: none" }),
    changed(1000, hidden, { style: null }),
    prepended(1000, growing, element("p")),
    mutation(1000, { removes: [{ parentId: body.id, id: moved.id }], adds: added(body, [moved]) }),
    mutation(1000, { adds: added(body, [scroller("added", { rr_scrollTop: 500 })]) }),
    rrweb(200, 3, { source: 1, positions: [{ x: 610, y: 10, id: button.id, timeOffset: 0 }] }),
    changed(1000, button, { class: "ready" }),
    rrweb(200, 3, { source: 5, id: field.id, text: "two", isChecked: false }),
    rrweb(200, 3, { source: 14, ranges: [{ start: line.id, startOffset: 0, end: line.id, endOffset: 1 }] }),
    prepended(1000, line, text("One ")),
    rrweb(200, 3, { source: 15, id: root.id, styleIds: [1], styles: [{ styleId: 1, rules: [] }] }),
    rrweb(300, 3, { source: 8, styleId: 1, replace: "h1 { color: rgb(0, 0, 255) }" }),
    rrweb(900, 3, { source: 8, styleId: 1, adds: [{ rule: "h1 { color: rgb(0, 128, 0) }", index: 1 }] }),
  ];
  return recordingOf(events, { durationMs: 300_000 });
}

/** Runs in the viewer's page. */
export function restlessState(): object | undefined {
  const shell = document.querySelector<HTMLIFrameElement>("[title=Replay]")?.contentDocument;
  const page = shell?.querySelector("iframe")?.contentDocument;
  if (!page?.querySelector("h1")) return undefined;
  const colourOf = (tag: string) => getComputedStyle(page.querySelector(tag) as Element).color;
  const topRowOf = (section: Element) => {
    const { top } = section.getBoundingClientRect();
    // Firefox scrolls by the pixels of the screen, on which the page is drawn smaller.
    const isAtTop = (row: Element) => Math.abs(row.getBoundingClientRect().top - top) < 2;
    return [...section.querySelectorAll("p")].find(isAtTop)?.textContent;
  };
  return {
    ...Object.fromEntries([...page.querySelectorAll("section")].map((it) => [it.id, topRowOf(it)])),
    colours: [colourOf("button"), colourOf("h1")],
    typed: page.querySelector("input")?.value,
    selected: page.getSelection()?.rangeCount && page.getSelection()?.getRangeAt(0).toString(),
    source: page.querySelector("code")?.textContent,
  };
}

export const SETTLED_STATE = {
  lazy: "Row 30",
  inline: "Row 30",
  hidden: "Row 1",
  // No scroll was recorded when a row came in above.
  growing: "Row 0",
  moved: "Row 0",
  added: "Row 5",
  colours: ["rgb(255, 0, 0)", "rgb(0, 128, 0)"],
  typed: "two",
  selected: "One blue mug",
  source: "a { content-visibility: auto }",
};
