// The frame's policy stops fetches, but not a preconnect, a DNS look-up or a refresh. So no element keeps an address.

import { CANVAS_ATTRIBUTE } from "@playhead/recording";
import { type Fields, asText, fieldsOf, isObject, textOf } from "../model/json";
import type { PageAssets } from "./assets";
import { FILLERS, NOWHERE, type Owner } from "./assets/elements";
import { eagerProperties } from "./eager-layout";

const ASSET_ADDRESSES = new Set(
  `src href xlink:href srcset imagesrcset poster data background rr_src rr_dataurl ${CANVAS_ATTRIBUTE}`.split(" "),
);
const DROPPED = new Set([
  ..."srcdoc http-equiv action formaction ping manifest codebase archive attributionsrc".split(" "),
  ..."autofocus autoplay csp sandbox allow".split(" "),
]);

export function isFrame(tag: string): boolean {
  return tag === "iframe" || tag === "frame";
}

/** A mutation may give `style` as the properties that changed, each with or without a priority. */
function safeStyle(style: unknown, { contents }: PageAssets): unknown {
  if (!isObject(style)) return contents.css(style);
  const filled = (value: unknown): unknown => (Array.isArray(value) ? value.map(filled) : contents.css(value));
  return Object.fromEntries(Object.entries(eagerProperties(style)).map(([name, value]) => [name, filled(value)]));
}

/** A copy without handlers, and with `data:` URLs for addresses. A null stays, since it removes an attribute. */
export function safeAttributes(given: unknown, owner: Owner, assets: PageAssets): Fields {
  const [attributes, safe, named]: [Fields, Fields, Fields] = [fieldsOf(given), {}, {}];
  const { id, tag } = owner;
  const fill = FILLERS.get(tag);
  if (textOf(attributes._cssText)) assets.blocked.supply(id);
  for (const key in attributes) {
    const [name, value] = [key.toLowerCase(), attributes[key]];
    if (DROPPED.has(name) || name.startsWith("on") || name.startsWith("rr_media") || name === "__proto__") continue;
    if (fill) named[name] = value;
    if (name === "style" || name === "_csstext") safe[key] = safeStyle(value, assets);
    else if (!ASSET_ADDRESSES.has(name) || value === null) safe[key] = value;
    else if (name.endsWith("href") && asText(value).startsWith("#") && tag !== "link") safe[key] = value;
    else if (name === "href" && (tag === "a" || tag === "area")) safe[key] = NOWHERE;
  }
  return fill ? Object.assign(safe, fill(named, owner, assets)) : safe;
}
