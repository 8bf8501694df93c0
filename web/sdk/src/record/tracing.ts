import { cut } from "@playhead/capture/parts";

export type TracingHeaders = Record<string, string>;

/** Those from which the server takes a request's trace id, and the id that the site's own server gave it. */
const TRACING =
  /^(trace(parent|response)|sentry-trace|b3|cf-ray|request-id|x-(b3-traceid|amzn-requestid|(datadog-trace|amzn-trace|request|correlation)-id))$/i;
const MAX_VALUE_CHARS = 256;

/** No other header is recorded: some hold credentials, and a page sees few of the rest. */
export function tracingAmong(headers: Iterable<unknown[]>): TracingHeaders {
  const kept: TracingHeaders = {};
  for (const [name, value] of headers) {
    if (TRACING.test(String(name))) kept[String(name).toLowerCase()] = cut(String(value), MAX_VALUE_CHARS);
  }
  return kept;
}
