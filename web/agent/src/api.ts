// The Playhead server, found as its own commands find it.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { reasonOf } from "@playhead/capture";
import { type ApiError, Client } from "@playhead/client";

const TRIES = 5;
const PATIENCE_MS = 300_000;

export interface ServerOptions {
  data: string;
  project?: string;
}

export class Api extends Client {
  static async connect({ data, project }: ServerOptions): Promise<Api> {
    const local = async (name: string): Promise<string> =>
      (await readFile(join(data, name), "utf8").catch(() => "")).trim();
    const { PLAYHEAD_URL, PLAYHEAD_KEY } = process.env;
    const url = PLAYHEAD_URL || (await local("server.lock"));
    // The local server's key goes to no other server.
    const key = PLAYHEAD_KEY?.trim() || (PLAYHEAD_URL ? "" : await local("admin.key"));
    if (!url)
      throw new Error(
        `no server runs on ${data}; start one with \`playhead demo\`, or set PLAYHEAD_URL and PLAYHEAD_KEY`,
      );
    if (!/^https?:/.test(url) || !URL.canParse(url)) throw new Error("PLAYHEAD_URL must be an http or https address");
    if (!/^[!-~]+$/.test(key)) throw new Error("set PLAYHEAD_KEY to a key of the server");
    return new Api(url.replace(/\/+$/, ""), key, project);
  }

  private constructor(
    url: string,
    key: string,
    private readonly projectName: string | undefined,
  ) {
    // Every write that this program makes may be repeated, so what may pass is tried again.
    super(url, {
      key,
      tries: TRIES,
      timeoutMs: PATIENCE_MS,
      redirect: "error",
      explain: (error) => explain(error, url),
    });
  }

  async projectId(): Promise<string> {
    const { items } = await this.call("projects.list", {});
    const wanted = this.projectName ?? "default";
    const found =
      items.find(({ id, name }) => wanted === name || wanted === id) ??
      (!this.projectName && items.length === 1 ? items[0] : undefined);
    if (!found)
      throw new Error(
        `the key has no project named ${wanted}; give --project with one of: ${items.map(({ name }) => name).join(", ")}`,
      );
    return found.id;
  }
}

function explain({ code, status, message, cause }: ApiError, url: string): string {
  if (code === "BAD_ANSWER") return `${url} answered ${status}, and not as Playhead does`;
  if (code !== "NETWORK") return message;
  // Node's `fetch` only says that it failed, and has the reason as its own cause.
  return `the server at ${url} cannot be reached: ${reasonOf((cause instanceof Error && cause.cause) || cause)}`;
}
