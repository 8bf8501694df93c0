import { inSession } from "./session";
import { unreachable, unwrap } from "./transport";

interface Watch {
  /** From 0 to 1. */
  onProgress(sent: number): void;
  signal: AbortSignal;
}

/** Sends a file as the body. Unlike `fetch`, XMLHttpRequest tells how much has gone. */
export function upload<T>(path: string, file: Blob, { onProgress, signal }: Watch): Promise<T> {
  return inSession(async (headers) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", path);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 0);
    signal.addEventListener("abort", () => request.abort());
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(file);
    });
    signal.throwIfAborted();
    if (request.status === 0) throw unreachable();
    return unwrap<T>(request.status, request.responseText);
  });
}
