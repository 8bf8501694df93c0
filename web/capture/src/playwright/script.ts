import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { PageOptions } from "../page/options";
import type { Names } from "./inject";

const bundles = new Map<string, Promise<string>>();

async function buildBundle(module: URL): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(module)],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    globalName: "bundle",
  });
  return `(() => { ${outputFiles.map(({ text }) => text).join("")}; return bundle; })()`;
}

/** An expression whose value in a page is the module's exports. Each module is bundled once a process. */
export function bundleForPage(module: URL): Promise<string> {
  const bundle = bundles.get(module.href) ?? buildBundle(module);
  bundles.set(module.href, bundle);
  return bundle;
}

export type PageScript = (options: PageOptions, names: Names) => string;

export async function loadPageScript(): Promise<PageScript> {
  const recorder = await bundleForPage(new URL("./inject.ts", import.meta.url));
  return (options, names) => `${recorder}.inject(...${JSON.stringify([options, names])})`;
}
