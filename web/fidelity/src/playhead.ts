import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { playhead, withFolder } from "@playhead/testing";

/** Passes a document through `redact --keep-format`, under a policy in TOML or the built-in one. */
export function redactKeepingFormat<T>(document: T, policy?: string): Promise<T> {
  return withFolder(async (folder) => {
    await writeFile(join(folder, "input.json"), JSON.stringify(document));
    const args = ["redact", "--keep-format", "input.json"];
    if (policy !== undefined) {
      await writeFile(join(folder, "policy.toml"), policy);
      args.push("--policy", "policy.toml");
    }
    return JSON.parse(await playhead(folder, ...args));
  });
}
