// The attributes with which each kind of element shows its asset, or a box in its place.

import { CANVAS_ATTRIBUTE } from "@playhead/recording";
import { type Fields, asText, textOf } from "../../model/json";
import type { PageAssets } from ".";
import { imageAmong, imageAt, statedBox } from "./images";

/** Marks an element whose content is missing, for the frame's stylesheet. */
export const BLOCKED_ATTRIBUTE = "data-playhead-blocked";
/** Loads nothing, and keeps the layout of a broken image and the look of a link. */
export const NOWHERE = "data:,";

export interface Owner {
  id: unknown;
  /** In lower case. Safety never rests on it: an event may lie about which element an id names. */
  tag: string;
  parentId?: unknown;
}

/** Is given the attributes that an event sets, by their names in lower case. */
type Filler = (attributes: Fields, owner: Owner, assets: PageAssets) => Fields;

const isPicture = (value: unknown): value is string => /^data:image\//i.test(textOf(value) ?? "");

/** Those attributes as they now stand. Absent if the event sets none of them. */
function standing(names: string[], attributes: Fields, id: unknown, { sources }: PageAssets): Fields | undefined {
  const changed = names.filter((name) => name in attributes).map((name) => [name, attributes[name]]);
  if (changed.length === 0) return undefined;
  const all = { ...sources.get(id), ...Object.fromEntries(changed) };
  sources.set(id, all);
  return all;
}

const img: Filler = (attributes, { id, parentId }, assets) => {
  const all = standing(["src", "srcset", "rr_dataurl", "width", "height"], attributes, id, assets);
  if (!all || !["src", "srcset", "rr_dataurl"].some((name) => name in attributes)) return {};
  if (isPicture(all.rr_dataurl) && "rr_dataurl" in attributes)
    return { src: all.rr_dataurl, srcset: null, [BLOCKED_ATTRIBUTE]: null };
  const [src, srcset, inlined] = [textOf(all.src), textOf(all.srcset), textOf(all.rr_dataurl)];
  const address = src ?? srcset ?? inlined;
  const [own, among] = [imageAt(src ?? "", assets.contents), imageAmong(srcset ?? "", assets.contents)];
  const chosen = among && (!among.isBox || own?.isBox !== false) ? among : undefined;
  const shown = assets.pictures.get(parentId) ?? chosen ?? own;
  const isMissing = address !== undefined && shown?.isBox !== false;
  if (isMissing) assets.blocked.add("image", address);
  return {
    src: own?.value ?? (address === undefined ? null : (statedBox(all)?.value ?? NOWHERE)),
    srcset: chosen?.value ?? null,
    [BLOCKED_ATTRIBUTE]: isMissing ? "" : null,
  };
};

const source: Filler = (attributes, { parentId }, { contents, pictures, blocked }) => {
  if (textOf(attributes.src)) blocked.add("media", asText(attributes.src));
  if (!("srcset" in attributes)) return {};
  const image = imageAmong(textOf(attributes.srcset) ?? "", contents);
  if (image && parentId !== undefined && pictures.get(parentId)?.isBox !== false) pictures.set(parentId, image);
  return { srcset: image?.value ?? null };
};

const link: Filler = (attributes, { id }, assets) => {
  const { rel, href } = standing(["rel", "href"], attributes, id, assets) ?? {};
  // rrweb drops the `rel` of a sheet that it records.
  if (textOf(attributes._csstext)) assets.sources.set(id, { rel: "stylesheet" });
  if (textOf(attributes._csstext) || !textOf(href) || !/^(?!.*alternate).*stylesheet/i.test(asText(rel))) return {};
  const _cssText = attributes.disabled === undefined ? assets.contents.sheet(asText(href)) : " ";
  if (_cssText === undefined) assets.blocked.add("stylesheet", asText(href), id);
  else assets.blocked.supply(id);
  return _cssText === undefined ? {} : { _cssText };
};

const canvas: Filler = (attributes, { id }, { canvases, blocked }) => {
  const name = [CANVAS_ATTRIBUTE, "rr_dataurl"].find((it) => it in attributes);
  const picture = name && attributes[name];
  if (name) canvases.note(id, isPicture(picture) ? picture : undefined);
  else canvases.noteChange(id);
  if (canvases.has(id)) blocked.supply(id);
  else blocked.add("canvas", "", id);
  return { [BLOCKED_ATTRIBUTE]: canvases.has(id) ? null : "" };
};

const use: Filler = (attributes, { id }, { sprites, blocked }) => {
  const address = textOf(attributes.href ?? attributes["xlink:href"]);
  if (!address || address.startsWith("#")) return {};
  const href = sprites.reference(address, id) ?? null;
  if (!href) blocked.add("image", address);
  return { href };
};

/** For an element that names an image in one of these attributes. */
function imageIn(...names: string[]): Filler {
  return (attributes, _, { contents, blocked }) => {
    const name = names.find((it) => textOf(attributes[it]) && !asText(attributes[it]).startsWith("#"));
    if (!name) return {};
    const image = imageAt(asText(attributes[name]), contents);
    if (image?.isBox !== false) blocked.add("image", asText(attributes[name]));
    return {
      [name.replace("xlink:", "")]: image?.value ?? null,
      [BLOCKED_ATTRIBUTE]: image?.isBox === false ? null : "",
    };
  };
}

/** For an element whose content is never recorded, or comes in an event of its own. */
function lacking(kind: "frame" | "media"): Filler {
  return (attributes, { id }, { blocked }) => {
    const address = textOf(attributes.src ?? attributes.rr_src ?? attributes.data);
    if (address) blocked.add(kind, address, id);
    return address && kind === "media" ? { [BLOCKED_ATTRIBUTE]: "" } : {};
  };
}

const video: Filler = (...given) => ({ ...lacking("media")(...given), ...imageIn("poster")(...given) });

const base: Filler = ({ href }, _, { contents }) => {
  if (URL.canParse(asText(href))) contents.base = asText(href);
  return {};
};

export const FILLERS = new Map<string, Filler>([
  ...Object.entries({ img, source, link, style: link, canvas, use, video, base, input: imageIn("src") }),
  ...["image", "feimage"].map((tag) => [tag, imageIn("href", "xlink:href")] as const),
  ...["body", "table", "td", "th"].map((tag) => [tag, imageIn("background")] as const),
  ...["iframe", "frame", "object", "embed"].map((tag) => [tag, lacking("frame")] as const),
  ...["audio", "track"].map((tag) => [tag, lacking("media")] as const),
]);
