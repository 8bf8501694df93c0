// A page with a frame, which holds another. Each is in plain colours, so that a picture tells what is shown.

import type { Recording } from "@playhead/recording";
import { recordingOf } from "@playhead/testing";
import { attached, documentOf, element, mutation, type Node, rrweb, snapshot, text } from "./events";

export const FRAMED_MS = { attached: 200, changed: 600, navigated: 200_000 };

/** In the page, in the frame above and below its first block, and in the inner frame. */
export const FRAMED_PLACES: [x: number, y: number][] = [
  [700, 500],
  [350, 120],
  [350, 190],
  [150, 350],
];
const [WHITE, RED, GREEN, BLUE, YELLOW] = [
  [255, 255, 255],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 0],
];
export const FRAMED_COLOURS = {
  attached: [WHITE, GREEN, GREEN, RED],
  changed: [WHITE, GREEN, BLUE, YELLOW],
  navigated: [WHITE, RED, RED, RED],
};

function pageOf(css: string, ...children: Node[]): Node {
  const styles = element("style", { _cssText: `body { margin: 0 } iframe { position: fixed; border: 0 } ${css}` });
  return documentOf(element("body", {}, ...children), element("head", {}, styles));
}

export function framedRecording(): Recording {
  const frame = element("iframe", { rr_src: "https://shop.example/pay", width: "400", height: "300" });
  const [innerFrame, title, field] = [element("iframe"), text("Card"), element("input")];
  const block = (colour: string, ...children: Node[]) =>
    element("div", { style: `height: 400px; background: ${colour}` }, ...children);
  const inner = pageOf("html { background: #f00 }", element("h3", {}, "Bank"));
  const blocks = [block("#0f0", element("span", {}, title), field), block("#00f")];
  const outer = pageOf("iframe { left: 0; top: 200px; width: 200px; height: 100px }", ...blocks, innerFrame);
  // A frame that is scrolled as it is recorded says so on its root.
  Object.assign((outer.childNodes as Node[])[1]?.attributes as object, { rr_scrollTop: 50 });
  const innerRoot = (inner.childNodes as Node[])[1];
  const fading = "html { animation: fade 1000s forwards } @keyframes fade { to { background: #f00 } }";
  const events = [
    ...snapshot(0, pageOf("iframe { left: 100px; top: 100px }", element("h1", {}, "Checkout"), frame)),
    // rrweb may send an inner frame's document before the one that holds that frame.
    attached(FRAMED_MS.attached, innerFrame, inner),
    attached(FRAMED_MS.attached, frame, outer),
    mutation(FRAMED_MS.changed, {
      texts: [{ id: title.id, value: "Paid" }],
      attributes: [{ id: innerRoot?.id, attributes: { style: "background: #ff0" } }],
    }),
    rrweb(FRAMED_MS.changed, 3, { source: 5, id: field.id, text: "two", isChecked: false }),
    rrweb(FRAMED_MS.changed, 3, { source: 3, id: outer.id, x: 0, y: 350 }),
    rrweb(FRAMED_MS.changed, 3, { source: 1, positions: [{ x: 10, y: 20, id: innerRoot?.id, timeOffset: 0 }] }),
    attached(FRAMED_MS.navigated, frame, pageOf(fading, element("span", {}, "Receipt"))),
  ];
  return recordingOf(events, { durationMs: 300_000 });
}

/** Runs in the viewer's page. */
export function framedState(): object {
  const within = (page?: Document | null) => page?.querySelector("iframe")?.contentDocument;
  const shell = document.querySelector<HTMLIFrameElement>("[title=Replay]")?.contentDocument;
  const outer = within(within(shell));
  const { left, top } = shell?.querySelector<HTMLElement>(".replayer-mouse")?.style ?? {};
  return {
    titles: [outer?.querySelector("span")?.textContent ?? "", within(outer)?.querySelector("h3")?.textContent ?? ""],
    typed: outer?.querySelector("input")?.value ?? "",
    // In tens, since Firefox scrolls by the pixels of the screen.
    scrollY: Math.round((outer?.defaultView?.scrollY ?? NaN) / 10) * 10,
    pointer: `${left} ${top}`.trim(),
  };
}

export const FRAMED_STATES = {
  attached: { titles: ["Card", "Bank"], typed: "", scrollY: 50, pointer: "" },
  changed: { titles: ["Paid", "Bank"], typed: "two", scrollY: 350, pointer: "110px 320px" },
  navigated: { titles: ["Receipt", ""], scrollY: 0 },
};
