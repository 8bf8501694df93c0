import type { PageContext } from "@playhead/capture/parts";
import { guarded } from "../guard";
import { hook } from "./hook";
import { ABORTED, type Exchange, type RequestLog } from "./requests";
import { tracingAmong, type TracingHeaders } from "./tracing";

const FAILURES = { error: "net::ERR_FAILED", timeout: "net::ERR_TIMED_OUT", abort: ABORTED };

export function recordXhr({ signal }: PageContext, log: RequestLog): void {
  const { prototype } = XMLHttpRequest;
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  /** A tracing library may add to these within `send`, when the request has been reported but not yet packed. */
  const headers = new WeakMap<XMLHttpRequest, TracingHeaders>();
  const running = new WeakMap<XMLHttpRequest, Exchange>();
  const watched = new WeakSet<XMLHttpRequest>();

  const end = guarded((request: XMLHttpRequest, error: string): void => {
    const exchange = running.get(request);
    running.delete(request);
    if (!exchange) return;
    const { readyState, status, statusText, responseType } = request;
    if (readyState !== request.DONE || !status) return exchange.fail(error);
    if (!exchange.respond(status, statusText, responseHeadersOf(request))) exchange.finish();
    else if (responseType === "json") exchange.finish(JSON.stringify(request.response));
    else exchange.finish(typeof request.response === "string" ? request.response : undefined);
  });
  const begin = guarded((request: XMLHttpRequest, body: unknown): void => {
    const [method, url] = opened.get(request) ?? [];
    const exchange = opened.delete(request) && log("XHR", method, url, body, headers.get(request) ?? {});
    if (!exchange) return;
    running.set(request, exchange);
    if (watched.has(request)) return;
    watched.add(request);
    request.addEventListener("readystatechange", () => request.readyState === 4 && request.status && end(request, ""));
    for (const [name, error] of Object.entries(FAILURES)) request.addEventListener(name, () => end(request, error));
  });

  hook(prototype, "open", signal, (callOriginal, args, request) => {
    // A page may use the object again, also from a handler that runs before ours.
    end(request, ABORTED);
    callOriginal();
    opened.set(request, args);
    headers.set(request, {});
  });
  hook(prototype, "setRequestHeader", signal, (callOriginal, header, request) => {
    callOriginal();
    Object.assign(headers.get(request) ?? {}, tracingAmong([header]));
  });
  hook(prototype, "send", signal, (callOriginal, [body], request) => {
    begin(request, body);
    try {
      callOriginal();
    } catch (error) {
      // A synchronous request fails without an event.
      if (request.readyState === request.DONE) end(request, FAILURES.error);
      throw error;
    }
  });
}

/** To ask for one that another origin does not expose would put an error into the console. */
function responseHeadersOf(request: XMLHttpRequest): Map<string, string> {
  const lines = request.getAllResponseHeaders().matchAll(/^(.+?): (.*)/gm);
  return new Map(Array.from(lines, ([, name = "", value = ""]) => [name, value]));
}
