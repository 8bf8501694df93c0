// What the OpenAPI document leaves open or out, and callers need. These are the API's only hand-written types, so the
// drift test does not check them. Delete an entry once the document says the same.

import type { Recording } from "@playhead/recording";
import type { DocumentedAnswer, Input, Name } from "./documented";

/** The `data` that an operation answers with. */
export type Answer<N extends Name> = Narrowed<DocumentedAnswer<N>>;

/** `/api/session` is not in the document. */
export interface Session {
  key: Answer<"auth.me">;
  via: "key" | "proxy" | "oidc";
  csrfToken: string;
}

/** The document allows any value as an error's `details`. */
export type ErrorDetails = Record<string, unknown>;

/** Whatever the thread's client sent. An erasure may have emptied it. */
interface ThreadContext {
  url?: string;
  viewport?: { width: number; height: number };
  [field: string]: unknown;
}

/** A thread gives back the packet that it was made with. */
export type DiagnosticPacket = NonNullable<Input<"threads.create">["diagnostics"]>;

export interface SignedReceipt {
  issuedAt: string;
  stores: { store: string; found: number; checked: string }[];
  notReached: string[];
  signature: string;
}

/** No read finds a recording once its erasure has begun. */
type ReadableState = Exclude<DocumentedAnswer<"recordings.status">["state"], "erasing" | "erased">;

/** The fields of `T` that are narrower than the document says. */
type NarrowFields<T> =
  T extends DocumentedAnswer<"threads.get">
    ? { context: ThreadContext; diagnostics: DiagnosticPacket }
    : T extends DocumentedAnswer<"recordings.status">
      ? { state: ReadableState }
      : T extends DocumentedAnswer<"erasures.get">
        ? { receipt: SignedReceipt | null }
        : T extends DocumentedAnswer<"sql.query">
          ? { rows: Record<string, unknown>[] }
          : unknown;

/** The document lets an answer's optional field be null too, but the server leaves it out. */
type AbsentNotNull<Field> = undefined extends Field ? Exclude<Field, null> : Field;

/** The document's recording may have any version and no events. The one in an answer is a whole Recording v1. */
type DocumentedRecording = DocumentedAnswer<"recordings.get">["recording"];

type Narrowed<T> = T extends DocumentedRecording
  ? Recording
  : T extends (infer Item)[]
    ? Narrowed<Item>[]
    : T extends object
      ? { [K in keyof T]: K extends keyof NarrowFields<T> ? NarrowFields<T>[K] : Narrowed<AbsentNotNull<T[K]>> }
      : T;
