export { authorizeWith, call, download, downloadSubject, upload } from "./client";
export { useAction, useCan, useOperation, useSession, useWrite } from "./hooks";
export { refresh } from "./queryClient";
export { useCreate } from "./useCreate";
