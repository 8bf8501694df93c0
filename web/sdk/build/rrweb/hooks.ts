// Where rrweb hands over to the SDK's own code.

import { fileURLToPath } from "node:url";
import type { Patch } from "../patches.ts";

const importOf = (name: string, file: string): string =>
  `import { ${name} } from ${JSON.stringify(fileURLToPath(new URL(`../../src/record/${file}`, import.meta.url)))};\n`;

/** rrweb reads a whole page in one task. With these, `src/record/walk.ts` has it read one node at a time. */
export const STEPWISE: Patch[] = [
  [/^function serializeNodeWithId/m, `${importOf("readChildrenLater", "walk.ts")}$&`],
  [
    /^ {6}for \(const childN of Array\.from\(index\.childNodes\((n|shadowRootEl)\)\)\) \{[^]*?^ {6}\}/gm,
    "readChildrenLater($1, serializedNode, mirror2, (child) => serializeNodeWithId(child, bypassOptions));",
  ],
  // A node that is added before an unread one is no longer lost: the walk comes to it.
  [/console\.warn\(\s*"Couldn't record new node[^;]*;/, ""],
  // The shadow root of an unread host is observed once the host has an id.
  [/if \(shadowRootEl && inDom\(this\)/, "$& && manager.mirror.hasNode(this)"],
];

/** rrweb reads every frame, even a blocked one, and never lets go of it. With these, `src/record/frames.ts` decides. */
export const FRAMES: Patch[] = [
  [/^function record\(/m, `${importOf("noteFrame", "frames.ts")}let readDocument;\n$&`],
  [/new IframeManager\(\{[^}]*\}\)/, "{}"],
  [/serializedNode\.type === NodeType\.Element && serializedNode\.tagName === "iframe"/, "false"],
  [
    /const node = (snapshot\(document, \{[^]*?^ {4}\}\));/m,
    "readDocument = (document) => $1;\nconst node = readDocument(document);",
  ],
  [
    /iframeManager\.addLoadListener\([^]*?^ {4}\}\);/m,
    `iframeManager.addIframe = (frame) => noteFrame(frame, mirror, (doc) => {
      const adds = [{ parentId: mirror.getId(frame), nextId: null, node: readDocument(doc) }];
      wrappedMutationEmit({ adds, removes: [], texts: [], attributes: [], isAttachIframe: true });
      stylesheetManager.adoptStyleSheets(doc.adoptedStyleSheets, mirror.getId(doc));
      shadowDomManager.observeAttachShadow(frame);
      return observe(doc);
    });`,
  ],
  [/getRootId\(doc, mirror2\);/, "doc === document || doc === n ? undefined : mirror2.getId(doc);"],
  // `srcdoc` is the frame's markup before any masking, and a replay loads no address.
  [/return (?=\["video", "audio"\]\.includes\(tagName\))/, '$&(tagName === "iframe" && /^src(doc)?$/i.test(name)) || '],
  [/tagName(Lower)? === "iframe" && .*keepIframeSrcFn.*(?=\) \{)/g, "false"],
  // A frame has classes of its own, so `instanceof` misses what is in it.
  [/hasNestedCSSRule\("CSSGroupingRule"\) && .*(?=\) \{)/, "childRule.parentRule"],
  [/typeof DragEvent .* instanceof DragEvent/, 'evt.type === "drag"'],
  [/evt instanceof MouseEvent/, 'evt.type === "mousemove"'],
  [/element instanceof HTMLFormElement/, 'typeof element.tagName !== "string"'],
];

/** A strict policy reports the attribute as an inline style, and allows the property. */
export const WITHIN_POLICY: Patch = [/old\.setAttribute\("style", m\.oldValue\)/, "old.style.cssText = m.oldValue"];
