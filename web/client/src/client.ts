import type { Input, Operation, ParametersOf, Upload } from "./documented";
import { type Reviver, unwrap, unwrapFile } from "./envelope";
import { ApiError } from "./error";
import { type Bytes, exchange, type ExchangeOptions, type Outgoing, type Reply } from "./exchange";
import type { Answer, Session } from "./narrowed";
import { pathOf, ROUTES, SESSION_PATH } from "./routes";

const OUTAGE_PAUSE_SECONDS = 0.5;
const LONGEST_PAUSE_SECONDS = 30;

export interface Options extends ExchangeOptions {
  /** A key, or a share link's token. */
  key?: string;
  /** Goes with the cookie of a sign-in. */
  csrfToken?: string;
  /** How often a request is sent while its failure may pass. More than 1 is only for requests that may be repeated. */
  tries?: number;
  /** Gives the message that the caller's users read in place of the error's own. */
  explain?: (error: ApiError) => string;
  reviver?: Reviver;
  /** The reply is received at once, but parsed only after this. */
  parseAfter?: Promise<void>;
}

/** Each method throws an `ApiError`, or the signal's reason once it is aborted. */
export class Client {
  constructor(
    /** Without a slash at its end. Empty for the page's own origin. */
    readonly url: string,
    private readonly defaults: Options = {},
  ) {}

  call<N extends Operation>(operation: N, input: Input<N>, options?: Options): Promise<Answer<N>> {
    return this.send(`/api/${operation}`, posting(input), options);
  }

  upload<N extends Upload>(
    operation: N,
    parameters: ParametersOf<N>,
    body: Bytes,
    options?: Options,
  ): Promise<Answer<N>> {
    const { method, takes } = ROUTES[operation];
    return this.send(pathOf(operation, parameters), { method, headers: { "Content-Type": takes }, body }, options);
  }

  /** `path` is the `url` of an asset or an artifact, or comes from `pathOf`. */
  download(path: string, options?: Options): Promise<File> {
    return this.send(path, { method: "GET", headers: {}, wantsFile: true }, options);
  }

  /** The subject is named in the body, which keeps it out of a proxy's log. */
  downloadSubject(input: Input<"subjects.bundle">, options?: Options): Promise<File> {
    return this.send(ROUTES["subjects.bundle"].path, { ...posting(input), wantsFile: true }, options);
  }

  session(): Promise<Session> {
    return this.send(SESSION_PATH, { method: "GET", headers: {} });
  }

  signIn(key: string): Promise<Session> {
    return this.send(SESSION_PATH, posting({ key }));
  }

  async signOut(options?: Options): Promise<void> {
    await this.send(SESSION_PATH, { method: "DELETE", headers: {} }, options);
  }

  private async send<T>(path: string, request: Outgoing, given?: Options): Promise<T> {
    const options = { ...this.defaults, ...given };
    const { key, csrfToken, signal, tries = 1, explain } = options;
    const headers = { ...request.headers };
    if (key !== undefined) headers.Authorization = `Bearer ${key}`;
    if (csrfToken !== undefined) headers["X-CSRF-Token"] = csrfToken;

    for (let tried = 1; ; tried++) {
      let reply: Reply | undefined;
      try {
        reply = await exchange(this.url + path, { ...request, headers }, options);
        await options.parseAfter;
        return request.wantsFile ? (unwrapFile(reply) as T) : unwrap<T>(reply, options.reviver);
      } catch (cause) {
        signal?.throwIfAborted();
        const pause = pauseSecondsAfter(reply);
        if (pause !== undefined && tried < tries) {
          await new Promise((resolve) => setTimeout(resolve, pause * 1000 * tried));
          continue;
        }
        const error = cause instanceof ApiError ? cause : unreachable(cause);
        if (explain) error.message = explain(error);
        throw error;
      }
    }
  }
}

function posting(input: unknown): Outgoing {
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(input) };
}

function unreachable(cause: unknown): ApiError {
  const message = "The server cannot be reached. Check your connection and try again.";
  return new ApiError("NETWORK", message, 0, undefined, { cause });
}

/** Absent if the failure will not pass by itself. */
function pauseSecondsAfter(reply: Reply | undefined): number | undefined {
  if (!reply || reply.status > 500) return OUTAGE_PAUSE_SECONDS;
  const asked = reply.header("Retry-After");
  return asked ? Math.min(Number(asked) || 1, LONGEST_PAUSE_SECONDS) : undefined;
}
