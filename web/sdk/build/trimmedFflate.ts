import type { Plugin } from "vite";
import { type Patch, patched } from "./patches.ts";

/** Options that the SDK never gives, and a probe for the decoder of text, which runs on import. */
const CUTS: Patch[] = [
  [/if \(opt\.dictionary\)/, "if (false)"],
  [/o\.filename/g, "undefined"],
  [/o\.mtime != 0/, "false"],
  [/opt\.mem == null/, "true"],
  [/o\.level < 2 \? 4 : o\.level == 9 \? 2 : 0/, "0"],
  [/opt\.level == null/, "false"],
  [/if \(fn\) \{/, "if (false) {"],
  [/^var td = .*/m, "var td;"],
  [/td\.decode\(et, \{ stream: true \}\);/, ""],
];

export function trimmedFflate(): Plugin {
  return {
    name: "trimmed-fflate",
    transform: (code, id) =>
      id.endsWith("/fflate/esm/browser.js") ? { code: patched("fflate", code, CUTS), map: null } : undefined,
  };
}
