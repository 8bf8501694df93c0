export { authorizeWith, call, download, downloadNamed } from "./client";
export { useCan, useOperation, useSession, useWrite } from "./hooks";
export { refresh } from "./queryClient";
export { ApiError, isApiError } from "./transport";
export type * from "./types";
