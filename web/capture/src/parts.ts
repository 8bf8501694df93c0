// For a recorder that lives wholly in the page, as the SDK does, and so has no `Session` in a host.

export { assetEvent } from "./assets/events";
export type { Syntax } from "./echo/search";
export { Secrets } from "./echo/secrets";
export { type FieldValue, Typing } from "./echo/typing";
export { cut, type Fields, isFields, parseJson } from "./json";
export { MAX_BODY_CHARS, MAX_URL_CHARS, READABLE_TYPE } from "./limits";
export { findKeysInFragment } from "./mask/credentials";
export { EventMask } from "./mask/events";
export { READABLE_ATTRIBUTE } from "./mask/replay";
export { asterisks, merged, REDACTED, replaced, type Span } from "./mask/spans";
export { isBinaryDataUrl, type TextMasking } from "./mask/text";
export { recordActivity } from "./page/activity";
export { watchConsoleCalls, wordOf } from "./page/console";
export { registeredDebugIds, REGISTRIES } from "./page/debugIds";
export { isWithin } from "./page/frames";
export { isCalledPersonal } from "./page/images";
export { InlineImages } from "./page/inline";
export type { PageContext } from "./page/options";
export { recordPerformance } from "./page/performance";
export { nodeOf, recordReplay } from "./page/replay";
export { type CallFrame, frameAt, framesOf, stackText } from "./page/stacks";
export { reportMaskedValues, type ValueReports } from "./page/values";
export { CUSTOM, FULL_SNAPSHOT, INCREMENTAL, MUTATION } from "./rrweb";
