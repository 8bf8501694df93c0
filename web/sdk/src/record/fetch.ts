import { MAX_BODY_CHARS, type PageContext, wordOf } from "@playhead/capture/parts";
import { guarded } from "../guard";
import { hook } from "./hook";
import { ABORTED, type Exchange, type RequestLog } from "./requests";
import { tracingAmong, type TracingHeaders } from "./tracing";

export function recordFetch({ signal }: PageContext, log: RequestLog): void {
  const begin = guarded((input: unknown, init?: RequestInit) => {
    const request = input instanceof Request ? input : undefined;
    const headers = headersOf(init?.headers ?? request?.headers);
    const exchange = log("Fetch", init?.method ?? request?.method ?? "GET", request?.url ?? input, init?.body, headers);
    return exchange && { exchange, abort: init?.signal ?? request?.signal };
  });
  hook(window, "fetch", signal, (callOriginal, [input, init]) => {
    // First, since the wrapper of a tracing library may add its header to the arguments.
    const answer = callOriginal();
    const { exchange, abort } = begin(input, init as RequestInit) ?? {};
    if (!exchange) return answer;
    // The page gets the derived promise, so that a rejection which it does not handle is still reported as such.
    return answer.then(
      (response) => {
        reportResponse(exchange, response);
        return response;
      },
      (error: unknown) => {
        const isGivenUp = abort?.aborted && abort.reason?.name !== "TimeoutError";
        exchange.fail(isGivenUp ? ABORTED : wordOf(error));
        throw error;
      },
    );
  });
}

/** An invalid header fails the request, which is still reported. */
function headersOf(given: HeadersInit | undefined): TracingHeaders {
  try {
    return tracingAmong(new Headers(given));
  } catch {
    return {};
  }
}

/** Only the page reads a body that is not recorded, so such a request ends with its headers. */
const reportResponse = guarded((exchange: Exchange, response: Response): void => {
  if (!exchange.respond(response.status, response.statusText, response.headers)) exchange.finish();
  else shortText(response.clone()).then(exchange.finish, () => exchange.finish());
});

/** Stops reading just past the limit, since the body may have no end. */
async function shortText({ body }: Response): Promise<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (reader && text.length <= MAX_BODY_CHARS) {
    const { done, value } = await reader.read();
    if (done) return text;
    text += value;
  }
  reader?.cancel().catch(() => {});
  return text;
}
