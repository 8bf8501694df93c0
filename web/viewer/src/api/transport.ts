export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    readonly code: string,
    message: string,
    /** 0 if no answer came. */
    readonly status: number,
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }
}

export type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

interface Envelope<T> {
  ok?: boolean;
  data: T;
  error?: { code: string; message: string; details?: Record<string, unknown> };
}

export function unreachable(): ApiError {
  return new ApiError("NETWORK", "The server cannot be reached. Check your connection and try again.", 0);
}

/** Gives the `data` of an answer, or throws its error. */
export function unwrap<T>(status: number, text: string, reviver?: Reviver): T {
  let answer: Envelope<T> | null;
  try {
    answer = JSON.parse(text, reviver);
  } catch {
    answer = null;
  }
  if (answer?.ok === true) return answer.data;
  const error = answer?.error;
  if (typeof error?.message === "string") throw new ApiError(error.code, error.message, status, error.details);
  const message = `The answer (HTTP ${status}) is not from Playhead. A proxy in front of the server may have sent it.`;
  throw new ApiError("BAD_ANSWER", message, status);
}

/** The connection can also break while the body is being read. */
async function received<T>(path: string, init: RequestInit, read: (response: Response) => Promise<T>): Promise<T> {
  try {
    return await read(await fetch(path, init));
  } catch (error) {
    throw error instanceof ApiError || init.signal?.aborted ? error : unreachable();
  }
}

export interface Parsing {
  reviver?: Reviver;
  /** The body is received meanwhile. */
  after?: Promise<void>;
}

export function fetchData<T>(path: string, init: RequestInit, { reviver, after }: Parsing = {}): Promise<T> {
  return received(path, init, async (response) => {
    const body = await response.arrayBuffer();
    await after;
    return unwrap<T>(response.status, new TextDecoder().decode(body), reviver);
  });
}

async function blobOf(response: Response): Promise<Blob> {
  return response.ok ? response.blob() : unwrap<never>(response.status, await response.text());
}

export function fetchBlob(path: string, init: RequestInit): Promise<Blob> {
  return received(path, init, blobOf);
}

export function fetchFile(path: string, init: RequestInit): Promise<File> {
  return received(path, init, async (response) => {
    const [, name = "download"] = /filename="([^"]+)"/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
    const content = await blobOf(response);
    return new File([content], name, { type: content.type });
  });
}

export function isApiError(error: unknown, code: string): error is ApiError {
  return error instanceof ApiError && error.code === code;
}
