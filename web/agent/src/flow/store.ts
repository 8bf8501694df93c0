// Flows as files of one folder. An id is a file's name, without `.json`.

import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { readChecked } from "../input";
import { Flow } from "./format";

export class FlowStore {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = resolve(folder);
  }

  pathOfName(name: string): string {
    const id = name
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join("-")
      .slice(0, 60);
    if (!id) throw new Error("name: must have a letter or a digit");
    return join(this.folder, `${id}.json`);
  }

  /** Takes an id, a name or a path. */
  pathOf(flowId: string): string {
    return /\.json$/i.test(flowId) ? resolve(flowId) : this.pathOfName(flowId);
  }

  async load(path: string): Promise<Flow> {
    if (existsSync(path)) return readChecked(Flow, path);
    const ids = (await this.paths()).map(idOf);
    throw new Error(`there is no flow at ${path}${ids.length > 0 ? `; the flows are ${ids.join(", ")}` : ""}`);
  }

  async paths(): Promise<string[]> {
    const names = existsSync(this.folder) ? await readdir(this.folder) : [];
    return names
      .filter((name) => /^[^.].*\.json$/.test(name))
      .sort()
      .map((name) => join(this.folder, name));
  }

  /** Makes room for a new flow of the same name, and gives the old one's new path. */
  async setAside(path: string): Promise<string | undefined> {
    if (!existsSync(path)) return undefined;
    const aside = join(this.folder, "replaced", `${idOf(path)}-${Date.now()}.json`);
    await mkdir(dirname(aside), { recursive: true });
    await rename(path, aside);
    return aside;
  }

  /** Writes an exported test. Another one at that path may be someone's work, so it is kept, and its new path given. */
  async saveTest(path: string, code: string): Promise<string | undefined> {
    const old = existsSync(path) ? await readFile(path) : undefined;
    // Under its own ending, Playwright would run it.
    const aside = join(this.folder, "replaced", `${basename(path)}-${Date.now()}.txt`);
    const differs = old !== undefined && old.toString() !== code;
    if (differs) await writeWhole(aside, old);
    await writeWhole(path, code);
    return differs ? aside : undefined;
  }

  save(path: string, flow: Flow): Promise<void> {
    return writeWhole(path, `${JSON.stringify(flow, null, 2)}\n`);
  }
}

export const idOf = (path: string): string => basename(path, ".json");

/** A reader finds the old content or the new, never a part. */
export async function writeWhole(path: string, content: string | Buffer, mode?: number): Promise<void> {
  const staged = `${path}.${process.pid}.part`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(staged, content, { mode });
  await rename(staged, path);
}
