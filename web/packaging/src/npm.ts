import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs npm in `cwd`, and gives what it printed. */
export async function npm(cwd: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)("npm", ["--no-update-notifier", ...args], { cwd })).stdout;
}
