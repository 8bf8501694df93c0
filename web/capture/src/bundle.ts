import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";

const bundles = new Map<string, Promise<string>>();

/** `metafile` says which files went into the expression. */
export async function buildForPage(path: string): Promise<{ expression: string; metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    entryPoints: [path],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "iife",
    globalName: "bundle",
  });
  return { expression: `(() => { ${outputFiles.map(({ text }) => text).join("")}; return bundle; })()`, metafile };
}

/**
 * An expression whose value in a page is the module's exports. Each module is bundled once a process.
 * Write the argument as `new URL("PATH", import.meta.url)`: in an npm package, such a call is replaced by its result.
 */
export function bundleForPage(module: URL): Promise<string> {
  const bundle = bundles.get(module.href) ?? buildForPage(fileURLToPath(module)).then(({ expression }) => expression);
  bundles.set(module.href, bundle);
  return bundle;
}
