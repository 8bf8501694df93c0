import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import type { Plugin } from "vite";

/** Packs the built folder into a file beside it. Two builds of the same sources give the same bytes. */
export function zipped(name: string): Plugin {
  return {
    name: "zipped",
    writeBundle({ dir = "" }) {
      const paths = readdirSync(dir, { recursive: true, encoding: "utf8" }).sort();
      const files = paths.filter((path) => statSync(join(dir, path)).isFile());
      const contents = Object.fromEntries(files.map((path) => [path, readFileSync(join(dir, path))]));
      writeFileSync(join(dir, "..", name), zipSync(contents, { mtime: new Date(2000, 0) }));
    },
  };
}
