import type { PageContext } from "@playhead/capture/parts";
import { guarded } from "../guard";
import { hook } from "./hook";
import { ABORTED, type Exchange, type RequestLog } from "./requests";

const FAILURES = { error: "net::ERR_FAILED", timeout: "net::ERR_TIMED_OUT", abort: ABORTED };

export function recordXhr({ signal }: PageContext, log: RequestLog): void {
  const { prototype } = XMLHttpRequest;
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  const running = new WeakMap<XMLHttpRequest, Exchange>();
  const watched = new WeakSet<XMLHttpRequest>();

  const end = guarded((request: XMLHttpRequest, error: string): void => {
    const exchange = running.get(request);
    running.delete(request);
    if (!exchange) return;
    const { readyState, status, statusText, responseType } = request;
    if (readyState !== request.DONE || !status) return exchange.fail(error);
    if (!exchange.respond(status, statusText, request.getResponseHeader("content-type"))) exchange.finish();
    else if (responseType === "json") exchange.finish(JSON.stringify(request.response));
    else exchange.finish(typeof request.response === "string" ? request.response : undefined);
  });
  const begin = guarded((request: XMLHttpRequest, body: unknown): void => {
    const [method, url] = opened.get(request) ?? [];
    const exchange = opened.delete(request) && log("XHR", method, url, body);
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
