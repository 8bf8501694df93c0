// Makes the copies that rrweb is given. It changes what it plays, so it never gets the recording's own objects.

import { IncrementalSource, NodeType } from "@rrweb/types";
import { type Fields, asText, fieldsOf, isObject, itemsOf, textOf } from "../model/json";
import type { PageAssets } from "./assets";
import { BLOCKED_ATTRIBUTE, type Owner } from "./assets/elements";
import { isFrame, safeAttributes } from "./attributes";
import { eagerDeclaration } from "./eager-layout";

/** Finds a node of the replayed page by its recorded id. */
type NodeOf = (id: unknown) => Node | null;

/** The id of each node that rrweb leaves out, such as a script. It may still report changes to one. */
const IGNORED_NODE = -2;
const INLINE_FONT = /^url\(["']?data:[^()\\]*\)( format\([\w"'-]+\))?$/;

function tagOf(node: Node | null | undefined): string {
  return node?.nodeName.toLowerCase() ?? "";
}

function nameOf({ tagName }: Fields): string {
  return textOf(tagName)?.toLowerCase() ?? "";
}

export function safeNode(node: unknown, assets: PageAssets, parent?: Owner): Fields {
  if (!isObject(node)) throw new Error("a node is not an object");
  if (node.type === NodeType.Text && parent?.tag === "style")
    return { ...node, textContent: assets.contents.css(node.textContent) };
  if (node.type !== NodeType.Element && node.type !== NodeType.Document) return { ...node };
  const owner = { id: node.id, tag: nameOf(node), parentId: parent?.id };
  const childNodes = itemsOf(node.childNodes).map((child) => safeNode(child, assets, owner));
  if (node.type === NodeType.Document) return { ...node, childNodes };
  if (!owner.tag) throw new Error("an element has no tag name");
  // rrweb hides scripts only in lower case, and not in shadow roots.
  if (owner.tag === "script")
    return { ...node, tagName: "noscript", attributes: { style: "display: none" }, childNodes };
  if (isFrame(owner.tag)) assets.blocked.add("frame", "", owner.id);
  const attributes = safeAttributes(node.attributes, owner, assets);
  if (isFrame(owner.tag)) attributes[BLOCKED_ATTRIBUTE] = "";
  return { ...node, attributes, childNodes };
}

function listOf(mutation: Fields, name: string): Fields[] {
  const list = mutation[name] ?? [];
  if (!Array.isArray(list) || !list.every(isObject)) throw new Error(`its ${name} are not a list of changes`);
  return list.filter(({ id }) => id !== IGNORED_NODE);
}

function safeMutation(mutation: Fields, nodeOf: NodeOf, assets: PageAssets): Fields {
  const given = listOf(mutation, "adds");
  const addedTags = new Map(given.map(({ node }) => [fieldsOf(node).id, nameOf(fieldsOf(node))]));
  const ownerOf = (id: unknown): Owner => ({ id, tag: addedTags.get(id) ?? tagOf(nodeOf(id)) });
  const safeAdd = (add: Fields): Fields => ({ ...add, node: safeNode(add.node, assets, ownerOf(add.parentId)) });
  // They decide whether the `img` beside them is missing, and may be listed after it.
  const sources = new Map(
    given.filter(({ node }) => nameOf(fieldsOf(node)) === "source").map((it) => [it, safeAdd(it)]),
  );
  const adds = given.map((add) => sources.get(add) ?? safeAdd(add));
  const attributes = listOf(mutation, "attributes").map(({ id, attributes: changed }) => ({
    id,
    attributes: safeAttributes(changed, ownerOf(id), assets),
  }));
  const texts = listOf(mutation, "texts").map((text) =>
    tagOf(nodeOf(text.id)?.parentNode) === "style" ? { ...text, value: assets.contents.css(text.value) } : text,
  );
  return { ...mutation, adds, attributes, texts, removes: listOf(mutation, "removes") };
}

/** rrweb makes the font in the app's own window, under the app's policy. */
function safeFont(change: Fields, { contents, blocked }: PageAssets): Fields | undefined {
  const source = asText(change.fontSource);
  if (change.buffer ? source.startsWith("[") : INLINE_FONT.test(source)) return { ...change, fontSource: source };
  const address = /url\(["']?([^"')]*)/.exec(source)?.[1] ?? source;
  const dataUrl = contents.dataUrl(address);
  if (dataUrl && !change.buffer) return { ...change, fontSource: `url("${dataUrl}")` };
  return void blocked.add("font", address);
}

/** The data of an incremental event, or nothing if it must not be played. */
export function safeChange(change: Fields, nodeOf: NodeOf, assets: PageAssets): Fields | undefined {
  const { contents, blocked } = assets;
  const safeRules = (rules: unknown): Fields[] =>
    itemsOf(rules)
      .map(fieldsOf)
      .map((it) => ({ ...it, rule: contents.css(it.rule) }));
  switch (change.source) {
    case IncrementalSource.Mutation:
      return safeMutation(change, nodeOf, assets);
    case IncrementalSource.Font:
      return safeFont(change, assets);
    case IncrementalSource.StyleSheetRule: {
      // `replace` locks the sheet until a later task, so a seek would lose the changes that follow it.
      const replaceSync = contents.css(change.replaceSync ?? change.replace);
      return { ...change, adds: safeRules(change.adds), replace: undefined, replaceSync };
    }
    case IncrementalSource.StyleDeclaration: {
      const set = isObject(change.set) ? eagerDeclaration(change.set) : undefined;
      return { ...change, set: set && { ...set, value: contents.css(set.value) } };
    }
    case IncrementalSource.AdoptedStyleSheet: {
      const sheets = itemsOf(change.styles).map(fieldsOf);
      return { ...change, styles: sheets.map((sheet) => ({ ...sheet, rules: safeRules(sheet.rules) })) };
    }
    case IncrementalSource.CanvasMutation:
      return void blocked.add("canvas", "", change.id);
    case IncrementalSource.MediaInteraction:
      return undefined;
    default:
      if (typeof change.source !== "number") throw new Error("it does not say what changed");
      return change;
  }
}
