import { build, type Plugin } from "vite";

const SUFFIX = "?injectable";

/**
 * `import run from "./module?injectable"` gives the module's `run`, with all its imports inside it. Chrome can inject such
 * a function with arguments, and it leaves no name in the page.
 */
export function injectable(): Plugin {
  return {
    name: "injectable",
    enforce: "pre",
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const lib = { entry: id.slice(0, -SUFFIX.length), formats: ["iife" as const], name: "bundled" };
      const built = await build({
        configFile: false,
        logLevel: "warn",
        build: { lib, write: false, target: "chrome140" },
      });
      const [chunk] = [built].flat().flatMap((result) => ("output" in result ? result.output : []));
      if (chunk?.type !== "chunk") throw new Error(`${id} gave no code`);
      return `export default function (...args) { ${chunk.code}; return bundled.run(...args); }`;
    },
  };
}
