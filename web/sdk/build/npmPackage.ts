import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const INIT = `
/** Only the first call in a page sets anything up. Outside a browser's top frame, nothing is recorded. */
export function init(options: Options): Playhead;
`;

/** Makes the module's folder a package for `npm pack`. All its dependencies are bundled. */
export function npmPackage(): Plugin {
  return {
    name: "npm-package",
    applyToEnvironment: ({ name }) => name === "npm",
    generateBundle() {
      const read = (path: string): string => readFileSync(join(this.environment.config.root, path), "utf8");
      const { name, version, description, license, type } = JSON.parse(read("package.json"));
      const manifest = { name, version, description, license, type, exports: "./index.js", types: "./index.d.ts" };
      this.emitFile({ type: "asset", fileName: "package.json", source: JSON.stringify(manifest, null, 2) });
      this.emitFile({ type: "asset", fileName: "index.d.ts", source: read("src/api.ts") + INIT });
    },
  };
}
