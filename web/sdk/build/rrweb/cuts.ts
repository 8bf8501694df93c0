import { methods, type Patch, wholeFunction } from "../patches.ts";

/** Each closes a way into code that the SDK never reaches, so that the bundler can drop that code. */
export const CUTS: Patch[] = [
  // Canvas, with a worker that a strict policy would forbid.
  [/canvasManager = new CanvasManager\(\{[^}]*\}\);/, ""],
  [/^const jsContent = .*\nconst blob = .*$/m, ""],
  [/^var chars = [^]*?^var encode = /m, "var encode = "],
  // Options and methods that it does not use.
  [/(?<=const inEmittingFrame = ).*/, "true;"],
  [/for \(const plugin of (plugins \|\| \[\]|o\.plugins)\)/g, "if (false) $&"],
  [/plugins: \(\(_a2 = plugins [^]*?\|\| \[\]/, ""],
  [/if \(packFn/, "if (false && (packFn)"],
  [/^ {4}if \(e\.type === EventType\.FullSnapshot\) \{[^]*?^ {4}\}$/m, ""],
  [/mergeHooks\(o, hooks\);|registerErrorHandler\(errorHandler2\);|unregisterErrorHandler\(\);/g, ""],
  [/\b(callbackWrapper|slimDOMDefaults)(?=\((?!_slimDOMOptions\) \{))/g, ""],
  [/slimDOMOptions\.head\w+|maskAllInputs === true/g, "false"],
  [/sampling\.(mousemove|mouseInteraction|input|scroll|media)\b(?! = )/g, "undefined"],
  [/if \(mousemoveWait/, "if (false && mousemoveWait"],
  [/\["interactive", "complete"\]\.includes\(document\.readyState\)/, "true"],
  [/^record\.(addCustomEvent|freezePage) = [^]*?^\};/gm, ""],
  [methods("getIds", "replace", "getStyle", "generateId"), ""],
  // The SDK starts rrweb anew for each snapshot, so no changes are held back. The list would also keep dead frames alive.
  [/^ {4}if \(\(\(_a2 = mutationBuffers\[0\][^]*?^ {4}\}/m, ""],
  [/mutationBuffers\.(push\(mutationBuffer|forEach\(\(buf\) => buf\.\w+\(\))\);/g, ""],
  [/mutationBuffers\.forEach\(\(b\) => b\.reset\(\)\);/, "if (o.doc === document) o.shadowDomManager.reset();"],
  [/this\.frozen \|\| this\.locked/g, "false"],
  [/^ {2}freeze\(\) \{\n.*\n {4}this\.canvasManager[^]*?this\.canvasManager\.reset\(\);\n {2}\}/m, ""],
  // For browsers in which the SDK does not run.
  [/^ {2}polyfill\(\);/m, ""],
  [wholeFunction("getWindowScroll"), "const getWindowScroll = (win) => ({ left: win.scrollX, top: win.scrollY });"],
  [/(?<=window\.inner(Height|Width)) \|\| .*/g, ";"],
  [/(?<!function )canMonkeyPatchNestedCSSRule\("CSSGroupingRule"\)|window\.PointerEvent/g, "true"],
  // Leftovers: a part of the player, a deprecation notice, and fields that are only declared.
  [/^class BaseRRNode \{[^]*?^\}/m, ""],
  [/\w+ instanceof BaseRRNode/, "false"],
  [/^const DEPARTED_MIRROR_ACCESS_WARNING [^]*?(?=^function throttle)/m, ""],
  [/__publicField\(this, "\w+"\);/g, ""],
];

/** `EventType.Meta` becomes `4`, so that the enum's names can be dropped. */
export function withEnumsInlined(code: string): string {
  for (const [, name, member, value = ""] of code.matchAll(/(\w+)2\[\w+\["(\w+)"\] = (\d+)\]/g))
    code = code.replace(new RegExp(`\\b${name}\\.${member}\\b`, "g"), value);
  return code;
}

/** Fields are assigned, and the helpers of `index` are called by their own names. */
export function withPlainFields(code: string): string {
  return code.replace(/__publicField\(this, "(\w+)",/g, "this.$1 = (").replace(/\bindex\.(?=\w+\()/g, "");
}
