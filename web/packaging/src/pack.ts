import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { manifestOf } from "./manifest";
import { noticesFor } from "./notices";
import { npm } from "./npm";
import { type Recipe, RECIPES } from "./recipes";
import { buildScripts } from "./scripts";
import { buildTypes, emitDeclarations } from "./types";
import { manifestIn, productVersion, REPOSITORY, WEB } from "./workspace";

const PACKAGES = ["sdk", ...Object.keys(RECIPES)];

/** Writes each package's tarball into `destination`, and gives their paths. */
export async function packAll(destination: string): Promise<string[]> {
  checkVersions();
  await mkdir(destination, { recursive: true });
  const stage = await mkdtemp(join(tmpdir(), "playhead-pack-"));
  try {
    const declarations = join(stage, "declarations");
    await emitDeclarations(declarations);
    for (const name of PACKAGES) await assemble(name, declarations, join(stage, name));
    const folders = PACKAGES.map((name) => join(stage, name));
    const printed = await npm(stage, "pack", "--json", "--pack-destination", destination, ...folders);
    return Object.values<{ filename: string }>(JSON.parse(printed)).map(({ filename }) => join(destination, filename));
  } finally {
    await rm(stage, { recursive: true, force: true });
  }
}

function checkVersions(): void {
  const version = productVersion();
  const behind = PACKAGES.filter((name) => manifestIn(join(WEB, name)).version !== version);
  if (behind.length === 0) return;
  const command = `npm version ${version} ${behind.map((name) => `-w ${name}`).join(" ")}`;
  throw new Error(`Cargo.toml has the version ${version}, and some packages have another. In web/, run: ${command}`);
}

async function assemble(name: string, declarations: string, folder: string): Promise<void> {
  const [workspace, recipe] = [join(WEB, name), RECIPES[name]];
  await (recipe ? buildByRecipe(name, recipe, declarations, folder) : buildByOwnScript(workspace, folder));
  await cp(join(workspace, "README.md"), join(folder, "README.md"));
  await cp(join(REPOSITORY, "LICENSE"), join(folder, "LICENSE"));
}

async function buildByRecipe(name: string, recipe: Recipe, declarations: string, folder: string): Promise<void> {
  const workspace = join(WEB, name);
  const { imports, sources } = await buildScripts(workspace, recipe, folder);
  const typeImports = await buildTypes(declarations, name, recipe, folder);
  const manifest = manifestOf(workspace, recipe, [...imports, ...typeImports]);
  await writeFile(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const notices = noticesFor(sources);
  if (notices) await writeFile(join(folder, "licenses.txt"), notices);
}

async function buildByOwnScript(workspace: string, folder: string): Promise<void> {
  await npm(workspace, "run", "build");
  await cp(join(workspace, "dist/package"), folder, { recursive: true });
}
