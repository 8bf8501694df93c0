import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { manifestIn } from "./workspace";

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** The licences of others' packages to which these files belong. Empty if there are none. */
export function noticesFor(files: string[]): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  return [...folders].sort().map(noticeOf).join("\n");
}

function noticeOf(folder: string): string {
  const { name, version, license } = manifestIn(folder);
  const file = readdirSync(folder).find((it) => /^licen[cs]e/i.test(it));
  return `## ${name} - ${version} (${license})\n${file ? `\n${readFileSync(join(folder, file), "utf8").trim()}\n` : ""}`;
}
