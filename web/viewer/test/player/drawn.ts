// Pages whose pictures come from assets, as a row of squares.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Recording } from "@playhead/recording";
import { recordingOf } from "@playhead/testing";
import { added, asset, documentOf, element, mutation, snapshot, svg } from "./events";

export const CDN = "https://cdn.example";
export const [RED, LIME, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const FONT = readFileSync(
  createRequire(import.meta.url).resolve("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
);
export const ROW =
  "body { margin: 0; display: flex; align-items: start } body > * { width: 40px; height: 40px; margin: 0 }";

const drawing = (content: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">${content}</svg>`;
export const square = (colour: string): string => drawing(`<rect width="40" height="40" fill="${colour}"/>`);
export const asData = (file: string): string => `data:image/svg+xml;base64,${btoa(file)}`;
/** The middles of the first squares of the row. */
export const places = (count: number) =>
  Array.from({ length: count }, (_, index): [number, number] => [20 + 40 * index, 20]);

export const DRAWN_MS = { first: 100, last: 600 };
export const DRAWN_COLOURS = {
  first: [RED, RED, RED, LIME, BLUE, RED, RED],
  last: [RED, RED, RED, LIME, BLUE, BLUE, BLUE, RED],
};

/** Names an image in each way. Its assets come last. */
export function drawnRecording(): Recording {
  const red = `${CDN}/red.svg`;
  const [changed, restyled] = [element("img", { src: red }), element("p", { style: `background: url(${red})` })];
  const row = [
    element("img", { src: `${CDN}/unused.svg`, srcset: `${red} 1x, ${CDN}/large.svg 2x` }),
    element("video", { poster: red }),
    svg("svg", {}, svg("image", { "xlink:href": red })),
    svg("svg", {}, svg("use", { href: `${CDN}/sprite.svg#cart` })),
    element("p", { class: "imported" }),
    changed,
    restyled,
  ];
  const body = element("body", {}, ...row);
  const head = element("head", {}, element("link", { rel: "stylesheet", href: `${CDN}/css/site.css` }));
  const picture = element(
    "picture",
    {},
    element("source", { srcset: red }),
    element("img", { src: `${CDN}/unused.svg` }),
  );
  const attributes = [
    // As rrweb reports a change to a script that it left out.
    { id: -2, attributes: { type: "text/html" } },
    { id: changed.id, attributes: { src: `${CDN}/blue.svg` } },
    { id: restyled.id, attributes: { style: { "background-image": `url("${CDN}/blue.svg")` } } },
  ];
  const sprite = `<linearGradient id="paint"><stop stop-color="lime"/></linearGradient>
    <symbol id="cart"><rect width="40" height="40" fill="url(#paint)"/></symbol>`;
  const events = [
    ...snapshot(0, documentOf(body, head)),
    mutation(500, { attributes, adds: added(body, [picture]) }),
    asset(900, {
      url: `${CDN}/css/site.css`,
      _cssText: `@import "more.css" screen; @import url(print.css) print; ${ROW}`,
    }),
    asset(900, {
      url: `${CDN}/css/more.css`,
      _cssText: `.imported { background: url(../blue.svg); font-family: Shop }
      .imported::after { content: "." } @font-face { font-family: Shop; src: url('shop.woff2'), url(unused.ttf) }
      @font-face { font-family: Shop; font-weight: 900; src: url(unused.woff2) }`,
    }),
    asset(900, { url: `${CDN}/css/print.css`, _cssText: ".imported { background: black }" }),
    asset(900, { url: `${CDN}/css/shop.woff2`, _dataUrl: `data:font/woff2;base64,${FONT.toString("base64")}` }),
    asset(900, { url: red, _dataUrl: asData(square("red")) }),
    asset(900, { url: `${CDN}/blue.svg`, _dataUrl: asData(square("blue")) }),
    asset(900, { url: `${CDN}/sprite.svg`, _dataUrl: asData(drawing(sprite)) }),
  ];
  return recordingOf(events);
}

export const KEEPS_CANVAS = "[media]\ncanvas = true";
export const CANVAS_SIZES = [
  [40, 40],
  [100, 50],
  [300, 150],
];

/** The first canvas is red, blue from 300 ms, and restyled at 600 ms. The others have no picture. */
export function canvasRecording(): Recording {
  const canvas = element("canvas", { width: "40", height: "40", _canvas: asData(square("red")) });
  const scaled = element("canvas", { width: "40", height: "20", style: "width: 100px" });
  const change = (atMs: number, attributes: object) => mutation(atMs, { attributes: [{ id: canvas.id, attributes }] });
  const row = [canvas, scaled, element("canvas", { style: "display: block" }, "Fallback")];
  const head = element("head", {}, element("style", {}, "body { margin: 0 } canvas { vertical-align: top }"));
  const page = snapshot(0, documentOf(element("body", {}, ...row), head));
  return recordingOf([...page, change(300, { _canvas: asData(square("blue")) }), change(600, { style: "border: 0" })]);
}

/** Runs in the viewer. */
export function canvasSizes(): number[][] {
  const shell = document.querySelector<HTMLIFrameElement>("[title=Replay]")?.contentDocument;
  const canvases = shell?.querySelector("iframe")?.contentDocument?.querySelectorAll("canvas") ?? [];
  return Array.from(canvases, (it) => [it.clientWidth, it.clientHeight]);
}
