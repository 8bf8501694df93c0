import { cut, MAX_BODY_CHARS, MAX_URL_CHARS, type PageContext, READABLE_TYPE } from "@playhead/capture/parts";
import { guarded } from "../guard";
import { newId } from "../session/id";
import { tracingAmong, type TracingHeaders } from "./tracing";

/** The server takes a request that ends in this for one that the page no longer wanted. */
export const ABORTED = "net::ERR_ABORTED";

/** The later phases of one request. */
export interface Exchange {
  /** Gives whether the body is wanted. */
  respond(status: number, statusText: string, headers: Headers | Map<string, string>): boolean;
  /** Without a body that was wanted, it could not be read or was too long. */
  finish(body?: string): void;
  fail(error: string): void;
}

/** Reports a request. Gives nothing for one that is not recorded. */
export type RequestLog = (
  resourceType: string,
  method: unknown,
  url: unknown,
  body: unknown,
  headers: TracingHeaders,
) => Exchange | undefined;

export function requestLog({ send, privacy }: PageContext, ownPrefix: string): RequestLog {
  // A recording may span page loads.
  const page = newId().slice(0, 6);
  let count = 0;
  return guarded((resourceType, method, address, body, requestHeaders) => {
    const { href } = new URL(String(address), document.baseURI);
    if (href.startsWith(ownPrefix)) return undefined;
    // A data URL is a body.
    const url = cut(href.startsWith("data:") ? href.slice(0, href.indexOf(",") + 1) : href, MAX_URL_CHARS);
    const [requestId, sentAt] = [`${page}.${++count}`, performance.now()];
    const report = (phase: string, data: object): void => void send("network", { phase, requestId, url, ...data });
    const isText = typeof body === "string" || body instanceof URLSearchParams;
    // Masking cuts it to its length, and says so.
    const requestBody = privacy.networkBodies && isText ? cut(String(body), 2 * MAX_BODY_CHARS) : null;
    report("request", { method: String(method).toUpperCase(), requestHeaders, requestBody, resourceType });

    let status: number | null = null;
    let omission: string | null = null;
    const end = (
      phase: string,
      error: string | null,
      responseBody: string | null,
      bodyOmitted: string | null,
    ): void => {
      const durationMs = Math.round((performance.now() - sentAt) * 10) / 10;
      report(phase, { status, durationMs, encodedDataLength: null, error, responseBody, bodyOmitted });
    };
    return {
      respond(code, statusText, headers) {
        const [contentType, responseHeaders] = [headers.get("content-type"), tracingAmong(headers)];
        // The status of an opaque response is 0.
        status = code || null;
        report("response", { status, statusText, responseHeaders, mimeType: contentType?.split(";")[0] ?? null });
        if (!privacy.networkBodies) omission = "Network bodies are off";
        else if (!READABLE_TYPE.test(contentType ?? "")) omission = "Not JSON, plain text or a form";
        return !omission;
      },
      finish(text) {
        if (text !== undefined && text.length <= MAX_BODY_CHARS) end("finished", null, text, null);
        else end("finished", null, null, omission ?? `Unreadable, or longer than ${MAX_BODY_CHARS} characters`);
      },
      fail: (error) => end("failed", error, null, null),
    };
  });
}
