// What the checkout says about its packages.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const WEB = fileURLToPath(new URL("../../", import.meta.url));
export const REPOSITORY = join(WEB, "..");

export interface Manifest {
  name: string;
  version: string;
  description: string;
  license: string;
  exports?: string | Record<string, string>;
  engines?: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional: boolean }>;
}

export function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export function productVersion(): string {
  const cargo = readFileSync(join(REPOSITORY, "Cargo.toml"), "utf8");
  const [, version] = /^\[workspace\.package\]$[^[]*?^version = "(.+)"/m.exec(cargo) ?? [];
  if (!version) throw new Error("Cargo.toml has no version under [workspace.package]");
  return version;
}

/** Whether an import names another's package. Playhead's own are in no registry, so they are bundled. */
export function isThirdParty(specifier: string): boolean {
  return /^(@[\w.-]+\/)?\w[\w.-]*(\/|$)/.test(specifier) && !specifier.startsWith("@playhead/");
}

export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}
