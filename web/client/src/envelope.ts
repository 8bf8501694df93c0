import { ApiError, type ErrorCode } from "./error";
import type { Reply } from "./exchange";
import type { ErrorDetails } from "./narrowed";

export type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

/** Every field is optional, since a proxy may have answered. */
interface Envelope<T> {
  ok?: boolean;
  data?: T;
  error?: { code: ErrorCode; message?: unknown; details?: ErrorDetails };
}

/** Gives the `data` of a reply, or throws its error. */
export function unwrap<T>({ status, body }: Reply, reviver?: Reviver): T {
  let answer: Envelope<T> | null;
  try {
    answer = JSON.parse(new TextDecoder().decode(body as ArrayBuffer), reviver);
  } catch {
    answer = null;
  }
  if (answer?.ok === true) return answer.data as T;
  const error = answer?.error;
  if (typeof error?.message === "string") throw new ApiError(error.code, error.message, status, error.details);
  const message = `The answer (HTTP ${status}) is not from Playhead. A proxy in front of the server may have sent it.`;
  throw new ApiError("BAD_ANSWER", message, status);
}

/** Gives a reply's file under the name that the server gave it, or throws its error. */
export function unwrapFile(reply: Reply): File {
  if (!(reply.body instanceof Blob)) return unwrap<never>(reply);
  const [, name = "download"] = /filename="([^"]+)"/.exec(reply.header("Content-Disposition") ?? "") ?? [];
  return new File([reply.body], name, { type: reply.body.type });
}
