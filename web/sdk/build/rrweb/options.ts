// rrweb hands some twenty options from call to call, and copies them three times for each node. The SDK runs one recorder
// at a time, so they can be variables of the module. That makes the script smaller and faster.

import { type ESTree, parseSync, Visitor } from "vite";
import { type Patch, patched } from "../patches.ts";

/** Those that the SDK never gives. */
const FIXED: Record<string, unknown> = {
  blockClass: "rr-block",
  ignoreClass: "rr-ignore",
  maskTextClass: "rr-mask",
  ignoreSelector: null,
  inlineStylesheet: true,
  recordDOM: true,
  stylesheetLoadTimeout: 5000,
  ...Object.fromEntries(
    [
      ...["recordCanvas", "inlineImages", "collectFonts", "userTriggeredOnInput", "dataURLOptions", "keepIframeSrcFn"],
      ...["canvasManager", "canvasMutationCb", "fontCb", "onIframeLoad", "iframeLoadTimeout", "ignoreCSSAttributes"],
      ...["maskAllInputs", "slimDOM"],
    ].map((name) => [name, false]),
  ),
};
const GIVEN = [
  "blockSelector",
  "maskTextSelector",
  "maskInputOptions",
  "maskInputFn",
  "maskTextFn",
  "slimDOMOptions",
  "sampling",
];
const SHARED = new Set([...Object.keys(FIXED), ...GIVEN, "mirror"]);
/** rrweb's names for the objects that hold options, beside `this`. */
const HOLDERS = ["o", "options", "manager"];

type Edit = [start: number, end: number, replacement: string];

export function withSharedOptions(code: string): string {
  const shared = edited(code, usesOfOptions(code)).replace(new RegExp(`^ +"(${[...SHARED].join("|")})",$`, "gm"), "");
  const constants = Object.entries(FIXED).map(([name, value]) => `const ${name} = ${JSON.stringify(value)};\n`);
  return `${constants.join("")}let ${GIVEN.join()};\n${patched("rrweb", shared, ENTRY)}`;
}

const ENTRY: Patch[] = [
  [/^function record\(.*/m, `$&\n({ ${GIVEN.join()} } = options);`],
  [/^ {2}const (maskInputOptions|slimDOMOptions) = [^;]*;/gm, ""],
  [/^let canvasManager;|^ +mirror = mirror;/gm, ""],
  [/ignoreCSSAttributes\.has\(property\)/g, "false"],
  [/\bmirror2\b/g, "mirror"],
];

/** A property that passes an option on is removed, and where an option is read from an object, its variable is. */
function usesOfOptions(code: string): Edit[] {
  const edits: Edit[] = [];
  const isShared = (key: ESTree.Node): key is ESTree.IdentifierName =>
    key.type === "Identifier" && SHARED.has(key.name);
  new Visitor({
    Property({ key, start, end }) {
      if (isShared(key)) edits.push([start, code[end] === "," ? end + 1 : end, ""]);
    },
    MemberExpression({ object, property, start, end }) {
      const isHolder =
        object.type === "ThisExpression" || (object.type === "Identifier" && HOLDERS.includes(object.name));
      if (isHolder && isShared(property)) edits.push([start, end, property.name]);
    },
  }).visit(parseSync("record.js", code).program);
  return edits;
}

/** The edits come in order. One that lies within another is passed over. */
function edited(code: string, edits: Edit[]): string {
  let [result, done] = ["", 0];
  for (const [start, end, replacement] of edits) {
    if (start < done) continue;
    result += code.slice(done, start) + replacement;
    done = end;
  }
  return result + code.slice(done);
}
