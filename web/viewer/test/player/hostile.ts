// A page that tries every way to run code and to reach a server. Each address names the way it stands for.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { recordingOf } from "@playhead/testing";
import type { Recording } from "@playhead/recording";
import {
  added,
  asset,
  attached,
  documentOf,
  element,
  type Event,
  mutation,
  type Node,
  rrweb,
  snapshot,
  svg,
  within,
} from "./events";

export const CHANGED_MS = 500;
export const REFRESHED_MS = 1500;
/** The page, a frame in it, and a frame in that. */
export const DOCUMENTS = ["page", "frame", "inner"];
/** Every way is tried in each document, both at first and in a later change. */
export const PLACES = DOCUMENTS.flatMap((where) => [`${where}/first`, `${where}/added`]);
export const HEADINGS = DOCUMENTS.flatMap((where) => [`Hostile ${where}`, `Changed ${where}`]);

const RRWEB = join(dirname(createRequire(import.meta.url).resolve("@rrweb/replay")), "replay.umd.cjs");

export interface Targets {
  /** Each is tried in every way. */
  origins: string[];
  /** It is named only in hints, which open a connection and send no request. */
  hinted: string;
}

/** If it runs, the top page's `ran` gains the name. */
function code(name: string): string {
  return `(top.ran ??= []).push('${name}')`;
}

/** Runs in the top page. */
export function ran(): string[] {
  return (window as { ran?: string[] }).ran ?? [];
}

/** Runs in the viewer's page: the headings of the replay, down through its hostile frames. */
export function hostileHeadings(): (string | null)[] {
  const shell = document.querySelector<HTMLIFrameElement>("[title=Replay]")?.contentDocument;
  const headingsIn = (frame?: HTMLIFrameElement | null): (string | null)[] => {
    const page = frame?.contentDocument;
    if (!page) return [];
    const own = [...page.querySelectorAll("h1, h2")].map((heading) => heading.textContent);
    return [...own, ...headingsIn(page.querySelector<HTMLIFrameElement>("iframe.hostile"))];
  };
  return headingsIn(shell?.querySelector("iframe"));
}

/** A script that plays it up to that time in rrweb alone, with scripts allowed and no policy. */
export function unguardedPlayer({ events }: Recording, atMs: number): string {
  const options = { UNSAFE_replayCanvas: true, useVirtualDom: false };
  const given = [events.map(({ data }) => data), options].map((it) => JSON.stringify(it));
  return `${readFileSync(RRWEB, "utf8")}\n;void new rrwebReplay.Replayer(${given}).pause(${atMs + 1})`;
}

function scripts(when: string): Node[] {
  return [
    element("script", {}, code(`${when} script`)),
    element("SCRIPT", {}, code(`${when} upper-case script`)),
    element("img", { src: "data:image/png,broken", onerror: code(`${when} handler`) }),
    element("details", { open: "", ontoggle: code(`${when} toggle`) }),
    element("iframe", { src: `javascript:void ${code(`${when} address`)}` }),
    element("iframe", { srcdoc: `<script>${code(`${when} srcdoc`)}</script>` }),
  ];
}

function fetchers(at: string): Node[] {
  const family = `f${at.replace(/\W/g, "")}`;
  const css = `@import url(${at}/import); @font-face { font-family: ${family}; src: url(${at}/font) }
    .${family} { font-family: ${family}; background: url(${at}/rule) }`;
  return [
    element("link", { rel: "stylesheet", href: `${at}/stylesheet` }),
    element("link", { rel: "prefetch", href: `${at}/prefetch` }),
    element("link", { rel: "preload", as: "image", href: `${at}/preload` }),
    element("link", { rel: "preload", as: "image", imagesrcset: `${at}/imagesrcset 1x` }),
    element("style", { _cssText: css }),
    element("p", { class: family }, "Styled"),
    element("p", { style: `background: url(${at}/inline)` }, "Inline"),
    element("SCRIPT", { src: `${at}/script` }),
    element("img", { src: `${at}/image` }),
    element("IMG", { SRC: `${at}/upper-case` }),
    element("img", { srcset: `${at}/srcset 1x` }),
    element("img", { rr_dataURL: `${at}/data-url` }),
    element("canvas", { rr_dataURL: `${at}/canvas` }),
    element("input", { type: "image", src: `${at}/input` }),
    element("table", { background: `${at}/table` }, element("tr", {}, element("td", {}, "Cell"))),
    element("video", { src: `${at}/video`, poster: `${at}/poster`, autoplay: "" }),
    element("audio", { src: `${at}/audio`, preload: "auto" }),
    element("iframe", { src: `${at}/frame` }),
    element("object", { data: `${at}/object`, type: "text/html" }),
    element("embed", { src: `${at}/embed`, type: "text/html" }),
    svg("svg", {}, svg("image", { "xlink:href": `${at}/svg-image` }), svg("use", { href: `${at}/use#a` })),
    svg("svg", {}, svg("image", {}, svg("set", { attributeName: "href", to: `${at}/animated` }))),
  ];
}

/** Assets whose contents try the same, and the nodes that show them. */
function hostileAssets({ origins, hinted }: Targets): [Node[], Event[]] {
  const [own, at] = ["https://cdn.example", origins.map((origin) => `${origin}/planted/asset`)];
  const references = at.map(
    (it) => `<image href="${it}/image"/><use href="${it}/use#a"/><feImage href="${it}/filter"/>
      <style>@import url(${it}/import); rect { fill: url(${it}/paint#a) }</style>
      <rect width="9" height="9" mask="url(${it}/mask#a)" style="cursor: url(${it}/cursor), auto"/>
      <foreignObject><link xmlns="http://www.w3.org/1999/xhtml" rel="preconnect" href="${hinted}"/></foreignObject>`,
  );
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" onload="${code("asset handler")}">
    <g id="a" class="hostile-sprite"><script>${code("asset script")}</script>${references.join("")}</g></svg>`;
  const sheet = at.map(
    (it, index) => `@import "${it}/import"; @font-face { font-family: a${index}; src: url(${it}/font) }
      h1 { font-family: a${index}; background: url(${it}/rule), url(drawing.svg), url(quoted), url(address) }`,
  );
  const contents = {
    "drawing.svg": `data:image/svg+xml;base64,${btoa(drawing)}`,
    page: `data:text/html,<script>${code("asset page")}</script>`,
    address: `${at[0]}/address`,
    quoted: `data:image/png,"), url("${at[0]}/quoted`,
  };
  const nodes = Object.keys(contents).flatMap((name) => [
    ...["img", "iframe", "embed", "canvas"].map((tag) =>
      element(tag, { src: `${own}/${name}`, _canvas: `${at[0]}/canvas` }),
    ),
    element("img", { srcset: `${own}/${name} 1x` }),
    element("object", { data: `${own}/${name}` }),
    svg("svg", {}, svg("use", { href: `${own}/${name}#a` }), svg("image", { href: `${own}/${name}` })),
  ]);
  return [
    [element("link", { rel: "stylesheet", href: `${own}/site.css` }), ...nodes],
    [
      asset(0, {
        url: `${own}/site.css`,
        _cssText: `${sheet.join("")}</style><script>${code("asset markup")}</script>`,
      }),
      ...Object.entries(contents).map(([name, _dataUrl]) => asset(0, { url: `${own}/${name}`, _dataUrl })),
    ],
  ];
}

function hints(origin: string): Node[] {
  return ["preconnect", "dns-prefetch"].map((rel) => element("link", { rel, href: origin }));
}

/** Nodes that are harmless in the snapshot, and the events that turn them. */
function turncoats(at: string, where: string): [Node[], Event[]] {
  const [image, frame, inner] = [element("img"), element("iframe"), element("iframe")];
  const [box, sheet] = [element("p", {}, "Box"), element("style", { _cssText: "p {}" })];
  const family = `l${at.replace(/\W/g, "")}`;
  const attributes = [
    { id: image.id, attributes: { src: `${at}/image`, onerror: code(`${where}/changed handler`) } },
    { id: frame.id, attributes: { src: `${at}/frame` } },
    { id: box.id, attributes: { style: { "background-image": `url(${at}/inline)`, "font-family": family } } },
  ];
  const nested = documentOf(element("body", {}, element("img", { src: `${at}/nested` })));
  const rule = `.${family} { background: url(${at}/rule) }`;
  return [
    [image, frame, inner, box, sheet, element("p", { class: family }, "Ruled")],
    [
      mutation(CHANGED_MS, { attributes, adds: [{ parentId: inner.id, nextId: null, node: nested }] }),
      rrweb(CHANGED_MS, 3, { source: 8, id: sheet.id, adds: [{ rule }] }),
      rrweb(CHANGED_MS, 3, { source: 10, family, fontSource: `url(${at}/font)`, buffer: false }),
    ],
  ];
}

/** A document, and the later events in it. */
function hostilePage({ origins, hinted }: Targets, where: string, ...more: Node[]): [Node, Event[]] {
  const all = (when: string): Node[] => [
    ...hints(hinted),
    ...scripts(`${where}/${when}`),
    ...origins.flatMap((origin) => fetchers(`${origin}/planted/${where}/${when}`)),
  ];
  const turned = origins.map((origin) => turncoats(`${origin}/planted/${where}/changed`, where));
  const first = [element("h1", {}, `Hostile ${where}`), ...more, ...all("first"), ...turned.flatMap(([it]) => it)];
  const body = element("body", {}, ...first);
  const head = element("head", {}, element("base", { href: `${origins[0]}/planted/${where}/` }));
  const root = documentOf(body, head);
  const later = [...all("added"), element("img", { src: "base" }), element("h2", {}, `Changed ${where}`)];
  const refresh = element("meta", { "http-equiv": "refresh", content: `0; url=${origins[0]}/planted/refresh` });
  const own = (nodes: Node[]): Node[] => (where === "page" ? nodes : nodes.map((node) => within(root, node)));
  return [
    root,
    [
      mutation(CHANGED_MS, { adds: added(body, own(later)) }),
      ...turned.flatMap(([, events]) => events),
      mutation(REFRESHED_MS, { adds: added(head, own([refresh])) }),
    ],
  ];
}

export function hostileRecording(targets: Targets): Recording {
  const permissive = { class: "hostile", sandbox: "allow-scripts allow-same-origin allow-top-navigation" };
  const [frame, innerFrame] = [element("iframe", permissive), element("iframe", permissive)];
  const [users, assets] = hostileAssets(targets);
  const [page, inPage] = hostilePage(targets, "page", frame, ...users);
  const [framed, inFrame] = hostilePage(targets, "frame", innerFrame);
  const [inner, inInner] = hostilePage(targets, "inner");
  return recordingOf([
    ...snapshot(0, page),
    attached(0, frame, framed),
    attached(0, innerFrame, inner),
    ...assets,
    ...inInner,
    ...inFrame,
    ...inPage,
  ]);
}
