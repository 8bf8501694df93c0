import type { DocumentedFailure } from "./documented";
import type { ErrorDetails } from "./narrowed";

/** The server's codes, and two for when it gave none: no answer came, or one that is not Playhead's. */
export type ErrorCode = DocumentedFailure["code"] | "NETWORK" | "BAD_ANSWER";

export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** 0 if no answer came. */
    readonly status: number,
    readonly details?: ErrorDetails,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function isApiError(error: unknown, ...codes: [ErrorCode, ...ErrorCode[]]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}
