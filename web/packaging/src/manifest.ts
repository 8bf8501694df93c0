import { basename, join } from "node:path";
import { fileNameOf, type Recipe } from "./recipes";
import { isThirdParty, type Manifest, manifestIn, packageOf, WEB } from "./workspace";

/** The `package.json` of a package, which depends on just what its files import. */
export function manifestOf(workspace: string, recipe: Recipe, imports: string[]): object {
  const source = manifestIn(workspace);
  const { name, version, description, license, peerDependenciesMeta } = source;
  const peerDependencies = { ...source.peerDependencies, ...recipe.peers };
  const ranges = rangesOf(source);
  const imported = [...new Set(imports.filter(isThirdParty).map(packageOf))].sort();
  const dependencies = imported
    .filter((dependency) => !(dependency in peerDependencies))
    .map((dependency) => {
      if (!ranges[dependency]) throw new Error(`${name} imports ${dependency}, which is not among its dependencies`);
      return [dependency, ranges[dependency]];
    });
  return {
    name,
    version,
    description,
    license,
    type: "module",
    engines: recipe.platform === "node" ? manifestIn(WEB).engines : undefined,
    exports: exportsOf(recipe),
    bin: recipe.commands && Object.fromEntries(Object.keys(recipe.commands).map((it) => [it, `${it}.js`])),
    dependencies: Object.fromEntries(dependencies),
    peerDependencies,
    peerDependenciesMeta,
  };
}

/** With those of the workspaces that are bundled into it. */
function rangesOf({ dependencies = {} }: Manifest): Record<string, string> {
  const bundled = Object.keys(dependencies).filter((name) => !isThirdParty(name));
  return Object.assign({}, ...bundled.map((name) => rangesOf(manifestIn(join(WEB, basename(name))))), dependencies);
}

function exportsOf({ modules = {}, stylesheet }: Recipe): object {
  const files = Object.keys(modules).map((importPath) => {
    const file = `./${fileNameOf(importPath)}`;
    return [importPath, { types: `${file}.d.ts`, default: `${file}.js` }];
  });
  const others = ["package.json", ...(stylesheet ? [basename(stylesheet)] : [])];
  return Object.fromEntries([...files, ...others.map((name) => [`./${name}`, `./${name}`])]);
}
