export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if no answer came. */
    readonly status: number,
    readonly code: string = "",
  ) {
    super(message);
  }
}

export type OnProgress = (sent: number) => void;

export interface Project {
  id: string;
  name: string;
}

/** Longer than the server waits for anything. */
const SILENCE_MS = 60_000;
/** What a key that was made with scopes, and no role, may have. Every key may call the first three. */
const UPLOAD_SCOPES =
  /^(auth\.me|projects\.(list|get)|threads\.(create|get|publish)|assets\.upload(Video)?|recordings\.(upload|import|status)|runs\.(start|upload|finish)|diagnostics\.(begin|putChunk|finalize))$/;
const NEEDED_SCOPES = ["threads.create", "threads.get", "assets.upload", "recordings.upload"];

export class Api {
  readonly server: string;

  constructor(
    server: string,
    private readonly key: string,
  ) {
    if (!/^https?:/i.test(server) || !URL.canParse(server)) {
      throw new Error(`The server "${server}" is not an http or https address.`);
    }
    if (!/^[ -~]+$/.test(key)) throw new Error("The key is empty, or has characters that no key has.");
    this.server = new URL(server).origin;
  }

  call<T>(operation: string, input: object, onProgress?: OnProgress): Promise<T> {
    return this.request("POST", `/api/${operation}`, JSON.stringify(input), onProgress);
  }

  /** Unlike `fetch`, XMLHttpRequest tells how much has gone. */
  async request<T>(method: string, path: string, body: Blob | string, onProgress?: OnProgress): Promise<T> {
    const request = new XMLHttpRequest();
    request.open(method, this.server + path);
    request.setRequestHeader("Authorization", `Bearer ${this.key}`);
    if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
    let timer = setTimeout(() => request.abort(), SILENCE_MS);
    request.upload.onprogress = ({ loaded, total }) => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(), SILENCE_MS);
      onProgress?.(loaded / total);
    };
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(body);
    });
    clearTimeout(timer);
    return this.unwrap(request);
  }

  /** A key in a browser's profile is easily lost, so it must not be able to read recordings. */
  async checkKey(): Promise<void> {
    const { role, scopes } = await this.call<{ role: string | null; scopes: string[] }>("auth.me", {});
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
    return (await this.call<{ items: Project[] }>("projects.list", {})).items;
  }

  private unwrap<T>({ status, responseText }: XMLHttpRequest): T {
    if (status === 0) throw new ApiError(`The server at ${this.server} cannot be reached.`, 0);
    const answer = parsed(responseText);
    if (answer?.ok === true) return answer.data as T;
    if (typeof answer?.error?.message !== "string") {
      throw new ApiError(
        `The answer from ${this.server} (HTTP ${status}) is not Playhead's. A proxy may have sent it.`,
        status,
      );
    }
    const { code, message } = answer.error;
    if (status !== 401) throw new ApiError(`The server refused: ${message}`, status, code);
    throw new ApiError(
      "The server does not accept the key: it is wrong, revoked or expired. Set a new one in the options.",
      status,
      code,
    );
  }
}

function parsed(text: string): { ok?: boolean; data?: unknown; error?: { code: string; message: unknown } } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
