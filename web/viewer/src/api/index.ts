export { authorizeWith, call, download, downloadSubject, upload } from "./client";
export { useCan, useOperation, useSession, useWrite } from "./hooks";
export { refresh } from "./queryClient";
