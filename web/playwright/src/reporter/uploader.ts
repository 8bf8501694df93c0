import { readFile } from "node:fs/promises";
import { reasonOf } from "@playhead/capture";
import { ApiError, Client } from "@playhead/client";
import type { ReporterOptions } from "./options";
import { asPairs, type Tags } from "./tags";

/** An import may be repeated, since the server knows a file that it has. */
const TRIES = 3;
const TIMEOUT_MS = 30_000;

interface Connection {
  client: Client;
  projectId: string;
}

/** Sends files to the server. It makes no request before the first file. */
export class Uploader {
  private readonly key = process.env.PLAYHEAD_KEY?.trim() ?? "";
  private readonly url: string;
  /** Once this is rejected, every later file fails at once and for the same reason. */
  private connection?: Promise<Connection>;

  constructor(private readonly options: ReporterOptions) {
    this.url = String(options.url || process.env.PLAYHEAD_URL || "").replace(/\/+$/, "");
  }

  /** Gives the recording's address in the viewer. */
  async upload(path: string, tags: Tags): Promise<string> {
    const { client, projectId } = await (this.connection ??= this.connect());
    const file = await readFile(path);
    try {
      const { recording } = await client.upload("recordings.import", { projectId, tag: asPairs(tags) }, file);
      return `${this.url}/recordings/${recording.id}`;
    } catch (error) {
      if (isOutage(error)) await (this.connection = Promise.reject(error));
      throw error;
    }
  }

  private async connect(): Promise<Connection> {
    const { url, key } = this;
    if (!url) throw new Error("set PLAYHEAD_URL to the server's address, and PLAYHEAD_KEY to an uploader key");
    // The address goes into the reports, so it must not hold a password or a token.
    if (!/^https?:\/\/[^@?#]+$/.test(url) || !URL.canParse(url))
      throw new Error("the server's address must start with http:// or https://, and have no password or query");
    // `fetch` would quote a key that cannot be a header.
    if (!/^[!-~]+$/.test(key)) throw new Error("set PLAYHEAD_KEY to an uploader key of the server");
    const client = new Client(url, {
      key,
      tries: TRIES,
      timeoutMs: this.options.timeoutMs ?? TIMEOUT_MS,
      redirect: "error",
      explain: (error) => explain(error, url).replaceAll(key, "[key]"),
    });
    return { client, projectId: await projectIdOf(client, this.options.project || process.env.PLAYHEAD_PROJECT) };
  }
}

async function projectIdOf(client: Client, wanted: string | undefined): Promise<string> {
  const { items } = await client.call("projects.list", {});
  const found = items.find(({ id, name }) => [id, name].includes(wanted || "default"));
  const project = found ?? (!wanted && items.length === 1 ? items[0] : undefined);
  if (project) return project.id;
  throw new Error(`set PLAYHEAD_PROJECT to one of the key's projects: ${items.map(({ name }) => name).join(", ")}`);
}

/** The next file would fare no better, and waiting for that would hold up the run's end. */
function isOutage(error: unknown): boolean {
  return error instanceof ApiError && ([0, 401, 429].includes(error.status) || error.status > 500);
}

function explain({ code, status, message, cause }: ApiError, url: string): string {
  if (code === "BAD_ANSWER") return `${url} answered ${status}, and not as Playhead does`;
  if (status === 401) return `the server at ${url} does not accept PLAYHEAD_KEY`;
  if (code !== "NETWORK") return `the server refused: ${message}`;
  return `the server at ${url} cannot be reached: ${reasonOf((cause instanceof Error && cause.cause) || cause)}`;
}
