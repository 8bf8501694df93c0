// The tests start the agent some eighty times. As a bundle it starts in a fraction of the time that tsx takes over its
// modules. The example's test and the flow commands' session still go through `bin/playhead-agent.js`.

import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    agent: string;
  }
}

const pathOf = (name: string) => fileURLToPath(new URL(name, import.meta.url));
/** From here the bundle finds the packages that it leaves out. */
const CACHE = pathOf("../node_modules/.cache");

/** A module finds its scripts for the page by its own address. */
const keepAddresses: Plugin = {
  name: "keep-addresses",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      loader: "ts",
      contents: (await readFile(path, "utf8")).replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
    })),
};

export default async function bundleAgent(project: TestProject) {
  await mkdir(CACHE, { recursive: true });
  const outdir = await mkdtemp(join(CACHE, "agent-"));
  await build({
    entryPoints: [pathOf("../src/main.ts")],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    // These read files that lie beside them.
    external: ["esbuild", "open", "playwright-core"],
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    plugins: [keepAddresses],
  });
  project.provide("agent", join(outdir, "main.mjs"));
  return () => rm(outdir, { recursive: true });
}
