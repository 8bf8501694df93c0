import { type ApiError, Client, type Project } from "@playhead/client";

/** Longer than the server waits for anything. */
const SILENCE_MS = 60_000;
/** What a key that was made with scopes, and no role, may have. Every key may call the first three. */
const UPLOAD_SCOPES =
  /^(auth\.me|projects\.(list|get)|threads\.(create|get|publish)|assets\.upload(Video)?|recordings\.(upload|import|status)|runs\.(start|upload|finish)|diagnostics\.(begin|putChunk|finalize))$/;
const NEEDED_SCOPES = ["threads.create", "threads.get", "assets.upload", "recordings.upload"];

export class Api extends Client {
  constructor(server: string, key: string) {
    if (!/^https?:/i.test(server) || !URL.canParse(server)) {
      throw new Error(`The server "${server}" is not an http or https address.`);
    }
    if (!/^[ -~]+$/.test(key)) throw new Error("The key is empty, or has characters that no key has.");
    const { origin } = new URL(server);
    super(origin, { key, timeoutMs: SILENCE_MS, explain: (error) => explain(error, origin) });
  }

  /** A key in a browser's profile is easily lost, so it must not be able to read recordings. */
  async checkKey(): Promise<void> {
    const { role, scopes } = await this.call("auth.me", {});
    // The server knows what uploading takes, and a newer one may give this role more scopes.
    if (role === "uploader") return;
    const [extra, lacking] = [
      scopes.find((it) => !UPLOAD_SCOPES.test(it)),
      NEEDED_SCOPES.find((it) => !scopes.includes(it)),
    ];
    const advice = "Use one made with: playhead key create --role uploader";
    if (extra) throw new Error(`This key can do more than upload: it has the scope ${extra}. ${advice}`);
    if (lacking) throw new Error(`This key lacks the scope ${lacking}. ${advice}`);
  }

  async projects(): Promise<Project[]> {
    return (await this.call("projects.list", {})).items;
  }
}

function explain({ code, status, message }: ApiError, server: string): string {
  if (code === "NETWORK") return `The server at ${server} cannot be reached.`;
  if (code === "BAD_ANSWER")
    return `The answer from ${server} (HTTP ${status}) is not Playhead's. A proxy may have sent it.`;
  if (status !== 401) return `The server refused: ${message}`;
  return "The server does not accept the key: it is wrong, revoked or expired. Set a new one in the options.";
}
