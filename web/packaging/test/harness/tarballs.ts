import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestProject } from "vitest/node";
import { npm } from "../../src/npm";
import { WEB } from "../../src/workspace";

declare module "vitest" {
  interface ProvidedContext {
    /** Their folder. */
    tarballs: string;
  }
}

/** Makes the tarballs by the documented command, unless PLAYHEAD_PACKAGES names a folder that has them. */
export default async function setup({ provide }: TestProject): Promise<(() => Promise<void>) | undefined> {
  const { PLAYHEAD_PACKAGES } = process.env;
  if (PLAYHEAD_PACKAGES) return void provide("tarballs", resolve(WEB, PLAYHEAD_PACKAGES));
  const folder = await mkdtemp(join(tmpdir(), "playhead-tarballs-"));
  await npm(WEB, "run", "pack", folder);
  provide("tarballs", folder);
  return () => rm(folder, { recursive: true });
}
