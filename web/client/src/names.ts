// Short names for the parts of answers. They go by operation, since the names of the document's schemas are no contract.

import type { Answer } from "./narrowed";

export type Key = Answer<"auth.me">;
export type Role = NonNullable<Key["role"]>;
export type Project = Answer<"projects.get">;

export type Thread = Answer<"threads.get">;
export type Comment = Thread["replies"][number];
export type Actor = Thread["author"];
export type Asset = Answer<"assets.get">;
export type RecordingFrame = NonNullable<Asset["recordingFrame"]>;
export type Mark = NonNullable<Asset["markup"]>[number];
export type Archive = Answer<"diagnostics.describe">;
export type Summary = Answer<"recordings.status">;
/** Where a search matched a recording. */
export type Hit = NonNullable<Summary["hit"]>;

export type SessionDetail = Answer<"sessions.get">;
/** A visitor's stay on a site. A `Session` is a reader's sign-in. */
export type RecordedSession = SessionDetail["session"];
export type Recorder = Answer<"recorder.get">;

export type RunDetail = Answer<"runs.get">;
export type Run = RunDetail["run"];
export type Measure = Run["runMs"];
export type Shift = RunDetail["shifts"][number];
export type Artifact = RunDetail["manifest"]["artifacts"][number];
export type Standing = Answer<"runs.finish">["standing"];

export type Hold = Answer<"holds.release">;
/** A hold with how much it covers now. */
export type CountedHold = Answer<"holds.create">;
export type Erasure = Answer<"erasures.get">;
/** The ids of what an erasure covers. */
export type Covered = Omit<Answer<"subjects.get">, "projectId" | "holds">;
export type AuditEntry = Answer<"audit.list">["items"][number];
export type Webhook = Answer<"webhooks.list">["items"][number];
export type Release = Answer<"releases.list">["items"][number];
export type ErrorGroup = Answer<"errors.list">["items"][number];
