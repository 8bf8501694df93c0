import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path that the variable gives, or else the first of these commands on `PATH`. */
export function findProgram(title: string, variable: string, commands: string[]): string {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => commands.map((command) => join(folder, command)));
  const found = process.env[variable] || onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`${title} is not on PATH; install it, or set ${variable}`);
  return found;
}
