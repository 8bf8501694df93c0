import type { Plugin } from "vite";
import { patched } from "../patches.ts";
import { CUTS, withEnumsInlined, withPlainFields } from "./cuts.ts";
import { FRAMES, STEPWISE, WITHIN_POLICY } from "./hooks.ts";
import { withSharedOptions } from "./options.ts";
import { SHORTCUTS } from "./shortcuts.ts";

export function patchedRrweb(): Plugin {
  return {
    name: "patched-rrweb",
    transform(code, id) {
      if (!id.endsWith("/@rrweb/record/dist/record.js")) return;
      code = patched("rrweb", code, [...CUTS, ...STEPWISE, ...FRAMES, WITHIN_POLICY, ...SHORTCUTS]);
      return { code: withSharedOptions(withPlainFields(withEnumsInlined(code))), map: null };
    },
  };
}
