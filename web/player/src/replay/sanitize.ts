// Makes the copies that rrweb is given. It changes what it plays, so it never gets the recording's own objects.

import { IncrementalSource, NodeType } from "@rrweb/types";
import { type Fields, asText, fieldsOf, isObject, itemsOf, textOf } from "../model/json";
import { BLOCKED_ATTRIBUTE, isFrame, safeAttributes } from "./attributes";
import type { BlockedAssets } from "./blocked";
import { eagerCss, eagerDeclaration, eagerRules } from "./eager-layout";

/** Finds a node of the replayed page by its recorded id. */
type NodeOf = (id: unknown) => Node | null;

const INLINE_FONT = /^url\(["']?data:[^()\\]*\)( format\([\w"'-]+\))?$/;

/** Where scripts are off, a canvas shows no pixels. So its picture, if one was recorded, goes behind it. */
function asBackground({ rr_dataURL: picture, ...attributes }: Fields, blocked: BlockedAssets): Fields {
  if (picture) {
    const background = `background: url(${JSON.stringify(picture)}) 0 0 / 100% 100%`;
    return { ...attributes, style: `${asText(attributes.style)};${background}` };
  }
  blocked.add("canvas", "");
  return { ...attributes, [BLOCKED_ATTRIBUTE]: "" };
}

function tagOf(node: Node | null | undefined): string {
  return node?.nodeName.toLowerCase() ?? "";
}

export function safeNode(node: unknown, blocked: BlockedAssets, parentTag?: string): Fields {
  if (!isObject(node)) throw new Error("a node is not an object");
  if (node.type === NodeType.Text && parentTag === "style") return { ...node, textContent: eagerCss(node.textContent) };
  if (node.type !== NodeType.Element && node.type !== NodeType.Document) return { ...node };
  const [id, tag] = [node.id, textOf(node.tagName)?.toLowerCase()];
  const childNodes = itemsOf(node.childNodes).map((child) => safeNode(child, blocked, tag));
  if (node.type === NodeType.Document) return { ...node, childNodes };
  if (tag === undefined) throw new Error("an element has no tag name");
  // rrweb hides scripts only in lower case, and not in shadow roots.
  if (tag === "script") return { ...node, tagName: "noscript", attributes: { style: "display: none" }, childNodes };
  if (isFrame(tag)) blocked.add("frame", "", id);
  const attributes = safeAttributes(node.attributes, { id, tag }, blocked);
  return { ...node, attributes: tag === "canvas" ? asBackground(attributes, blocked) : attributes, childNodes };
}

function listOf(mutation: Fields, name: string): Fields[] {
  const list = mutation[name] ?? [];
  if (!Array.isArray(list) || !list.every(isObject)) throw new Error(`its ${name} are not a list of changes`);
  return list;
}

function safeMutation(mutation: Fields, nodeOf: NodeOf, blocked: BlockedAssets): Fields {
  const addedTags = new Map<unknown, string>();
  const tagById = (id: unknown): string => addedTags.get(id) ?? tagOf(nodeOf(id));
  const adds = listOf(mutation, "adds").map((add) => {
    const node = safeNode(add.node, blocked, tagById(add.parentId));
    addedTags.set(node.id, textOf(node.tagName)?.toLowerCase() ?? "");
    return { ...add, node };
  });
  const attributes = listOf(mutation, "attributes").map(({ id, attributes: changed }) => ({
    id,
    attributes: safeAttributes(changed, { id, tag: tagById(id) }, blocked),
  }));
  const texts = listOf(mutation, "texts").map((text) =>
    tagOf(nodeOf(text.id)?.parentNode) === "style" ? { ...text, value: eagerCss(text.value) } : text,
  );
  return { ...mutation, adds, attributes, texts, removes: listOf(mutation, "removes") };
}

/** The data of an incremental event, or nothing if it must not be played. */
export function safeChange(change: Fields, nodeOf: NodeOf, blocked: BlockedAssets): Fields | undefined {
  switch (change.source) {
    case IncrementalSource.Mutation:
      return safeMutation(change, nodeOf, blocked);
    case IncrementalSource.Font: {
      // rrweb makes the font in the app's own window, under the app's policy.
      const source = asText(change.fontSource);
      if (change.buffer ? source.startsWith("[") : INLINE_FONT.test(source)) return { ...change, fontSource: source };
      return void blocked.add("font", /url\(["']?([^"')]*)/.exec(source)?.[1] ?? source);
    }
    case IncrementalSource.StyleSheetRule: {
      // `replace` locks the sheet until a later task, so a seek would lose the changes that follow it.
      const replaceSync = eagerCss(change.replaceSync ?? change.replace);
      return { ...change, adds: eagerRules(change.adds), replace: undefined, replaceSync };
    }
    case IncrementalSource.StyleDeclaration:
      return { ...change, set: eagerDeclaration(change.set) };
    case IncrementalSource.AdoptedStyleSheet: {
      const sheets = itemsOf(change.styles).map(fieldsOf);
      return { ...change, styles: sheets.map((sheet) => ({ ...sheet, rules: eagerRules(sheet.rules) })) };
    }
    case IncrementalSource.CanvasMutation:
      return void blocked.add("canvas", "");
    case IncrementalSource.MediaInteraction:
      return undefined;
    default:
      if (typeof change.source !== "number") throw new Error("it does not say what changed");
      return change;
  }
}
