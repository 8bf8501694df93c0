import { appendFile, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { filesIn, inlinedFiles, pageScripts, thirdPartyImports } from "./plugins";
import { byFileName, type Recipe } from "./recipes";

export interface Scripts {
  /** What they import from outside the package. */
  imports: string[];
  /** The files that went into them. */
  sources: string[];
}

/** Writes the package's JavaScript and its stylesheet. */
export async function buildScripts(workspace: string, recipe: Recipe, outdir: string): Promise<Scripts> {
  const { platform, modules, commands, stylesheet } = recipe;
  const entries = {
    ...byFileName(modules),
    ...commands,
    ...(stylesheet && { [basename(stylesheet, ".css")]: stylesheet }),
  };
  const sources: string[] = [];
  const addSources = (files: string[]): void => void sources.push(...files);
  const { metafile } = await build({
    entryPoints: Object.entries(entries).map(([out, source]) => ({ out, in: join(workspace, source) })),
    outdir,
    platform,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2023",
    metafile: true,
    banner: commands && { js: "#!/usr/bin/env node" },
    plugins: [inlinedFiles(addSources), thirdPartyImports(), pageScripts(addSources)],
  });
  if (stylesheet) {
    const ofModules = join(outdir, "index.css");
    await appendFile(join(outdir, basename(stylesheet)), await readFile(ofModules));
    await rm(ofModules);
  }
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.filter((it) => it.external));
  return { imports: imports.map(({ path }) => path), sources: [...sources, ...filesIn(metafile)] };
}
