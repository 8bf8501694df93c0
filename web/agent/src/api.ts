// The Playhead server, found as its own commands find it.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reasonOf } from "@playhead/capture";

const TRIES = 5;
const PATIENCE_MS = 300_000;

export interface ServerOptions {
  data: string;
  project?: string;
}

export class Api {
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
    readonly url: string,
    private readonly key: string,
    private readonly projectName: string | undefined,
  ) {}

  call<T>(operation: string, input: object): Promise<T> {
    return this.post(operation, JSON.stringify(input));
  }

  /** Every write that this program makes may be repeated, so what may pass is tried again. */
  async post<T>(path: string, body: string | Uint8Array<ArrayBuffer>): Promise<T> {
    for (let tries = 1; ; tries++) {
      const request = {
        method: "POST",
        body,
        headers: { authorization: `Bearer ${this.key}` },
        redirect: "error",
      } as const;
      const response = await fetch(`${this.url}/api/${path}`, {
        ...request,
        signal: AbortSignal.timeout(PATIENCE_MS),
      }).catch((error: Error) => error);
      const answer = response instanceof Error ? undefined : await response.json().catch(() => undefined);
      if (answer?.ok) return answer.data;
      const wait = response instanceof Error || response.status > 500 ? "0.5" : response.headers.get("retry-after");
      if (wait && tries < TRIES) await sleep(Math.min(Number(wait) || 1, 30) * 1000 * tries);
      else if (response instanceof Error)
        throw new Error(`the server at ${this.url} cannot be reached: ${reasonOf(response.cause ?? response)}`);
      else
        throw new Error(answer?.error?.message ?? `${this.url} answered ${response.status}, and not as Playhead does`);
    }
  }

  async projectId(): Promise<string> {
    const { items } = await this.call<{ items: { id: string; name: string }[] }>("projects.list", {});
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
