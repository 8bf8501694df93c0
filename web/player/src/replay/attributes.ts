// The frame's policy stops fetches, but not a preconnect, a DNS look-up or a refresh. So no element keeps an address.

import { type Fields, asText, fieldsOf, textOf } from "../model/json";
import type { AssetKind, BlockedAssets } from "./blocked";
import { eagerStyle } from "./eager-layout";

/** Marks an element whose content is missing, for the frame's stylesheet. */
export const BLOCKED_ATTRIBUTE = "data-playhead-blocked";
/** Loads nothing, and keeps the layout of a broken image and the look of a link. */
const NOWHERE = "data:,";

const ASSET_ADDRESSES = new Set(
  "src href xlink:href srcset imagesrcset poster data background rr_src rr_dataurl".split(" "),
);
const DROPPED = new Set([
  ..."srcdoc http-equiv action formaction ping manifest codebase archive attributionsrc".split(" "),
  ..."autofocus autoplay csp sandbox allow".split(" "),
]);
const KIND_OF_TAG = new Map<string, AssetKind>([
  ...["iframe", "frame", "object", "embed"].map((tag) => [tag, "frame"] as const),
  ...["video", "audio", "track"].map((tag) => [tag, "media"] as const),
]);

export interface Owner {
  id: unknown;
  /** In lower case. It only labels what is blocked: an event may lie about which element an id names. */
  tag: string;
}

export function isFrame(tag: string): boolean {
  return tag === "iframe" || tag === "frame";
}

/** Absent where the page would not have shown what the address names. */
function kindOf(tag: string, name: string, attributes: Fields): AssetKind | undefined {
  if (tag === "link") return /stylesheet/i.test(asText(attributes.rel)) ? "stylesheet" : undefined;
  if (name === "poster" || name === "background") return "image";
  if (tag === "source") return name === "src" ? "media" : "image";
  if (["img", "input", "image", "feimage", "use", "canvas"].includes(tag)) return name === "data" ? undefined : "image";
  return KIND_OF_TAG.get(tag);
}

function isHarmless(name: string, value: string): boolean {
  if (name.endsWith("href") && value.startsWith("#")) return true;
  return /^data:image\//i.test(value) && !name.endsWith("srcset");
}

/** A copy without addresses and handlers. A null stays, since it removes an attribute. */
export function safeAttributes(given: unknown, { id, tag }: Owner, blocked: BlockedAssets): Fields {
  const [attributes, safe]: [Fields, Fields] = [fieldsOf(given), {}];
  const isInlined = Boolean(textOf(attributes._cssText)) || isHarmless("src", textOf(attributes.rr_dataURL) ?? "");
  if (textOf(attributes._cssText)) blocked.supply(id);
  for (const key in attributes) {
    const [name, value] = [key.toLowerCase(), attributes[key]];
    if (DROPPED.has(name) || name.startsWith("on") || name.startsWith("rr_media") || name === "__proto__") continue;
    if (!ASSET_ADDRESSES.has(name) || value === null) {
      safe[key] = name === "style" || name === "_csstext" ? eagerStyle(value) : value;
      continue;
    }
    const address = asText(value);
    const isAnchor = tag === "a" || tag === "area";
    if (isHarmless(name, address) && tag !== "link" && !isFrame(tag)) safe[key] = address;
    else {
      const kind = address && !isInlined ? kindOf(tag, name, attributes) : undefined;
      if (kind) blocked.add(kind, address, id);
      if (kind === "image" || kind === "media") safe[BLOCKED_ATTRIBUTE] = "";
      if ((name === "src" && tag === "img") || (name === "href" && isAnchor)) safe[key] = NOWHERE;
    }
    if (name === "src" && safe[key] === address) safe[BLOCKED_ATTRIBUTE] = null;
  }
  return safe;
}
