import { join } from "node:path";
import { type Plugin, rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import { npm } from "./npm";
import { byFileName, type Recipe } from "./recipes";
import { isThirdParty, manifestIn, WEB } from "./workspace";

/** Writes a declaration file for each source file, in the layout of `web/`. One run of the compiler serves all packages. */
export async function emitDeclarations(folder: string): Promise<void> {
  await npm(WEB, "exec", "--no", "--", "tsc", "--project", "packaging/declarations.json", "--outDir", folder);
}

/** Joins those files into the declarations of the package `name`, and gives what these import. */
export async function buildTypes(emitted: string, name: string, { modules }: Recipe, dir: string): Promise<string[]> {
  if (!modules) return [];
  const entries = Object.entries(byFileName(modules));
  const bundle = await rollup({
    input: Object.fromEntries(entries.map(([file, source]) => [file, declarationOf(emitted, name, source)])),
    external: (specifier) => isThirdParty(specifier) || /^node:|\.css$/.test(specifier),
    treeshake: { moduleSideEffects: false },
    plugins: [workspaceImports(emitted), dts()],
  });
  const { output } = await bundle.write({ dir, entryFileNames: "[name].d.ts", chunkFileNames: "types-[hash].d.ts" });
  await bundle.close();
  const own = output.map(({ fileName }) => fileName);
  return output.flatMap((file) => (file.type === "chunk" ? file.imports : [])).filter((it) => !own.includes(it));
}

function declarationOf(emitted: string, name: string, source: string): string {
  return join(emitted, name, source.replace(/\.tsx?$/, ".d.ts"));
}

function workspaceImports(emitted: string): Plugin {
  return {
    name: "workspace-imports",
    resolveId(specifier) {
      const [, name, path] = /^@playhead\/([^/]+)(.*)$/.exec(specifier) ?? [];
      if (!name) return undefined;
      const { exports } = manifestIn(join(WEB, name));
      const source = typeof exports === "string" ? exports : exports?.[`.${path}`];
      return source && declarationOf(emitted, name, source);
    },
  };
}
