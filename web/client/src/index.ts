export { Client, type Options } from "./client";
export type { Input, Operation, ParametersOf, Upload } from "./documented";
export type { Reviver } from "./envelope";
export { ApiError, isApiError } from "./error";
export type { OnProgress } from "./exchange";
export type * from "./names";
export type { Answer, DiagnosticPacket, Session, SignedReceipt } from "./narrowed";
export { pathOf, SESSION_PATH } from "./routes";
