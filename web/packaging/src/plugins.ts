// What esbuild needs to know about Playhead's sources.

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { buildForPage } from "@playhead/capture/bundle";
import type { Metafile, Plugin } from "esbuild";
import { isThirdParty, packageOf } from "./workspace";

const PAGE_MODULE = /bundleForPage\(new URL\("([^"]+)", import\.meta\.url\)\)/g;

/** If npm installed these, the global `@types` that they depend on would break a user's type check. */
const BUNDLED = ["@rrweb/record", "@rrweb/replay", "mediabunny"];

/** The absolute paths of the files of which something is in a bundle. */
export function filesIn({ outputs }: Metafile): string[] {
  return Object.values(outputs).flatMap(({ inputs }) =>
    Object.entries(inputs).flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? resolve(path) : [])),
  );
}

/** Bundles the scripts for pages now, so that the package needs neither their sources nor a bundler. */
export function pageScripts(onBundled: (files: string[]) => void): Plugin {
  return {
    name: "page-scripts",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        let contents = await readFile(path, "utf8");
        for (const [call, module = ""] of contents.matchAll(PAGE_MODULE)) {
          const { expression, metafile } = await buildForPage(join(dirname(path), module));
          onBundled(filesIn(metafile));
          contents = contents.replace(call, () => `Promise.resolve(${JSON.stringify(expression)})`);
        }
        return { contents, loader: "ts" };
      });
    },
  };
}

/** Vite's `?inline`: a stylesheet as a string, or a font as a `data:` URL. */
export function inlinedFiles(onBundled: (files: string[]) => void): Plugin {
  const suffix = "?inline";
  return {
    name: "inlined-files",
    setup(build) {
      build.onResolve({ filter: /\?inline$/ }, ({ path, importer }) => ({
        path: createRequire(importer).resolve(path.slice(0, -suffix.length)),
        pluginData: suffix,
      }));
      build.onLoad({ filter: /\.(css|woff2)$/ }, async ({ path, pluginData }) => {
        if (pluginData !== suffix) return undefined;
        onBundled([path]);
        return { contents: await readFile(path), loader: path.endsWith(".css") ? "text" : "dataurl" };
      });
    },
  };
}

/** Leaves others' packages for npm to install. */
export function thirdPartyImports(): Plugin {
  return {
    name: "third-party-imports",
    setup(build) {
      // Without `sideEffects`, an import would stay even if nothing that uses it does.
      build.onResolve({ filter: /./ }, ({ path }) =>
        isThirdParty(path) && !BUNDLED.includes(packageOf(path))
          ? { path, external: true, sideEffects: false }
          : undefined,
      );
    },
  };
}
