import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";

type Patch = [part: RegExp, replacement: string];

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

/** These pay for a part of the masking and the packing, which bare rrweb does not do. */
const SHORTCUTS: Patch[] = [
  // Reading `classList` makes an object for each element. The selectors say the same in one call.
  [
    /^function isBlocked\([^]*?^\}/m,
    `function isBlocked(node, _, selector, checkAncestors) {
    const element = closestElementOfNode(node);
    return Boolean(checkAncestors ? element?.closest(selector) : element?.matches(selector));
  }`,
  ],
  [/(?<=^function _isBlockedElement.*\n {2}try \{\n)[^]*?(?=^ {4}if \(blockSelector\))/m, ""],
];

/** A strict policy reports the attribute as an inline style, and allows the property. */
const WITHIN_POLICY: Patch = [/old\.setAttribute\("style", m\.oldValue\)/, "old.style.cssText = m.oldValue"];

/** A version of rrweb in which a part is missing, or is no longer the only one, fails the build. */
export function patchedRrweb(): Plugin {
  return {
    name: "patched-rrweb",
    transform(code, id) {
      if (!id.endsWith("/@rrweb/record/dist/record.js")) return;
      for (const [part, replacement] of [...CUTS, ...STEPWISE, ...SHORTCUTS, WITHIN_POLICY]) {
        const count = code.match(new RegExp(part, "gm"))?.length ?? 0;
        if (part.global ? count === 0 : count !== 1) throw new Error(`rrweb has ${part} ${count} times`);
        code = code.replace(part, replacement);
      }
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
