export { type DebuggerConnection, type DebuggerWatch, watchDebugger } from "./cdp";
export { DEFAULT_LIMITS, type Limits } from "./limits";
export { receiveFromPage } from "./messages/receive";
export type { PageOptions } from "./page/options";
export type { Annotation, AnnotationMark } from "./session/annotation";
export { assemble } from "./session/assemble";
export type { SessionOptions } from "./session/options";
export { Session } from "./session/session";
export type { CapturedEvent, SavedSession, SessionState, SessionStore } from "./session/state";
