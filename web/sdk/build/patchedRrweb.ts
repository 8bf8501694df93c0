import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";
import { type Patch, patched } from "./patches.ts";

/** Each closes a way into code that the SDK's options never reach, so that the bundler can drop that code. */
const CUTS: Patch[] = [
  // Canvas, with a worker that a strict policy would forbid.
  [/new CanvasManager\(\{[^}]*\}\)/, "{ reset() {}, freeze() {}, unfreeze() {}, lock() {}, unlock() {} }"],
  [/^const jsContent = .*\nconst blob = .*$/m, ""],
  [/^var chars = [^]*?^var encode = /m, "var encode = "],
  [/tagName === "canvas" && recordCanvas/, "false"],
  // Frames, whose content rrweb would read even though they are blocked.
  [/new IframeManager\(\{[^}]*\}\)/, "{ addIframe() {}, addLoadListener() {} }"],
  [/serializedNode\.type === NodeType\.Element && serializedNode\.tagName === "iframe"/, "false"],
  [/(?<=const inEmittingFrame = ).*/, "true;"],
  // Other options.
  [/plugins \|\| \[\]|o\.plugins/g, "[]"],
  [/plugins: \(\(_a2 = plugins [^]*?\|\| \[\]/, ""],
  [/if \((packFn|exceedCount \|\| exceedTime)/g, "if (false && ($1)"],
  [/(?<=if \()o\.collectFonts/, "false"],
  [/tagName === "img" && inlineImages/, "false"],
  [/mergeHooks\(o, hooks\);/, ""],
  [/slimDOMOptions\.head\w+/g, "false"],
  [/slimDOMDefaults(?=\(\w+\);)/g, ""],
  [/maskAllInputs === true/g, "false"],
  // Leftovers: a part of the player, a deprecation notice, and fields that are only declared.
  [/^class BaseRRNode \{[^]*?^\}/m, ""],
  [/\w+ instanceof BaseRRNode/, "false"],
  [/^const DEPARTED_MIRROR_ACCESS_WARNING [^]*?(?=^function throttle)/m, ""],
  [/__publicField\(this, "\w+"\);/g, ""],
];

const WALK = fileURLToPath(new URL("../src/record/walk.ts", import.meta.url));

/** rrweb reads a whole page in one task. With these, `src/record/walk.ts` has it read one node at a time. */
const STEPWISE: Patch[] = [
  [/^function serializeNodeWithId/m, `import { readChildrenLater } from ${JSON.stringify(WALK)};\n$&`],
  [
    /^ {6}for \(const childN of Array\.from\(index\.childNodes\((n|shadowRootEl)\)\)\) \{[^]*?^ {6}\}/gm,
    "readChildrenLater($1, serializedNode, mirror2, (child) => serializeNodeWithId(child, bypassOptions));",
  ],
  // A node that is added before an unread one is no longer lost: the walk comes to it.
  [/console\.warn\(\s*"Couldn't record new node[^;]*;/, ""],
  // The shadow root of an unread host is observed once the host has an id.
  [/if \(shadowRootEl && inDom\(this\)/, "$& && manager.mirror.hasNode(this)"],
];

const wholeFunction = (name: string): RegExp => new RegExp(`^function ${name}\\([^]*?^\\}`, "m");

/**
 * To read `classList`, `childNodes` or `attributes`, a browser makes an object and keeps it with the node. These give the
 * same results without, and so pay for the masking and the packing, which bare rrweb does not do.
 */
const SHORTCUTS: Patch[] = [
  // The SDK's block selector has the class too.
  [
    wholeFunction("isBlocked"),
    `function isBlocked(node, _, selector, checkAncestors) {
      const element = closestElementOfNode(node);
      const { closest, matches } = Element.prototype;
      return Boolean(element && (checkAncestors ? closest : matches).call(element, selector));
    }`,
  ],
  [
    wholeFunction("_isBlockedElement"),
    "const _isBlockedElement = (element, _, selector) => isBlocked(element, _, selector);",
  ],
  [
    wholeFunction("needMaskingText"),
    `let maskSelector;
    function needMaskingText(node, className, selector, checkAncestors) {
      // A text's parent has been asked, unless the ancestors are to be.
      const isAsked = checkAncestors || node.nodeType === 1;
      return isAsked && isBlocked(node, "", (maskSelector ??= "." + className + "," + selector), checkAncestors);
    }`,
  ],
  [
    wholeFunction("childNodes"),
    `function childNodes(node) {
      const children = [];
      for (let child = firstChild(node); child; child = nextSibling(child)) children.push(child);
      return children;
    }`,
  ],
  [/if \(n\.childNodes\) \{\n\s*n\.childNodes\./, "{ childNodes(n)."],
  [
    /const len = n\.attributes\.length;[^]*?const attr = n\.attributes\[i\];/,
    `for (const name of Element.prototype.getAttributeNames.call(n)) {
      const attr = { name, value: Element.prototype.getAttribute.call(n, name) };`,
  ],
  // There is only one document, and only a name with a hyphen can be a custom element's.
  [/getRootId\(doc, mirror2\);/, "undefined;"],
  [/if \(customElements\.get\(tagName\)\)/, 'if (tagName.includes("-") && customElements.get(tagName))'],
];

/** A strict policy reports the attribute as an inline style, and allows the property. */
const WITHIN_POLICY: Patch = [/old\.setAttribute\("style", m\.oldValue\)/, "old.style.cssText = m.oldValue"];

export function patchedRrweb(): Plugin {
  return {
    name: "patched-rrweb",
    transform(code, id) {
      if (!id.endsWith("/@rrweb/record/dist/record.js")) return;
      code = patched("rrweb", code, [...CUTS, ...STEPWISE, ...SHORTCUTS, WITHIN_POLICY]);
      return { code: withEnumsInlined(code), map: null };
    },
  };
}

/** `EventType.Meta` becomes `4`, so that the enum's names can be dropped. */
function withEnumsInlined(code: string): string {
  for (const [, name, member, value = ""] of code.matchAll(/(\w+)2\[\w+\["(\w+)"\] = (\d+)\]/g))
    code = code.replace(new RegExp(`\\b${name}\\.${member}\\b`, "g"), value);
  return code;
}
