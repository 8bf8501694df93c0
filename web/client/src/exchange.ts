// One request and its reply, read to the end. Whatever is thrown here means that no whole reply came.

export type Bytes = Blob | Uint8Array<ArrayBuffer>;

/** From 0 to 1. */
export type OnProgress = (sent: number) => void;

export interface ExchangeOptions extends Pick<RequestInit, "credentials" | "redirect"> {
  signal?: AbortSignal;
  /** How long a try may take. With `onProgress`, the time starts again whenever more has gone. */
  timeoutMs?: number;
  /** For browsers only. The request then goes by XMLHttpRequest, which has no `credentials` or `redirect`. */
  onProgress?: OnProgress;
}

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body?: string | Bytes;
  /** A browser may keep a Blob on disk, so a file is not read into memory. */
  wantsFile?: boolean;
}

export interface Reply {
  status: number;
  header(name: string): string | null;
  /** A Blob only if a file was wanted, and came. */
  body: ArrayBuffer | Blob;
}

export function exchange(url: string, request: Outgoing, options: ExchangeOptions): Promise<Reply> {
  return options.onProgress ? withProgress(url, request, options) : withFetch(url, request, options);
}

async function withFetch(url: string, { wantsFile, ...request }: Outgoing, options: ExchangeOptions): Promise<Reply> {
  const { credentials, redirect, timeoutMs } = options;
  const timeout = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
  const signal = options.signal && timeout ? AbortSignal.any([options.signal, timeout]) : (options.signal ?? timeout);
  const response = await fetch(url, { ...request, credentials, redirect, signal });
  const body = await (wantsFile && response.ok ? response.blob() : response.arrayBuffer());
  return { status: response.status, header: (name) => response.headers.get(name), body };
}

/** Unlike `fetch`, XMLHttpRequest tells how much has gone. */
async function withProgress(url: string, outgoing: Outgoing, options: ExchangeOptions): Promise<Reply> {
  const { signal, timeoutMs, onProgress } = options;
  signal?.throwIfAborted();
  const request = new XMLHttpRequest();
  request.open(outgoing.method, url);
  request.responseType = "arraybuffer";
  for (const [name, value] of Object.entries(outgoing.headers)) request.setRequestHeader(name, value);

  const abort = (): void => request.abort();
  const startTimer = (): ReturnType<typeof setTimeout> | undefined =>
    timeoutMs === undefined ? undefined : setTimeout(abort, timeoutMs);
  let timer = startTimer();
  request.upload.onprogress = ({ loaded, total }) => {
    clearTimeout(timer);
    timer = startTimer();
    onProgress?.(total > 0 ? loaded / total : 0);
  };
  signal?.addEventListener("abort", abort);
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(outgoing.body);
  });
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (request.status === 0) throw new Error("the connection failed");
  return { status: request.status, header: (name) => request.getResponseHeader(name), body: request.response };
}
