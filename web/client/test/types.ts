// Checked by `npm run typecheck`, and never run.

import type { Recording } from "@playhead/recording";
import { expectTypeOf } from "vitest";
import type { Answer, Asset, Client, Erasure, SignedReceipt, Summary, Thread, Upload } from "../src";

expectTypeOf<Upload>().toEqualTypeOf<"recordings.import" | "runs.upload" | "assets.streamVideo">();
expectTypeOf<Answer<"threads.list">["items"][number]>().toEqualTypeOf<Thread>();
expectTypeOf<Answer<"recordings.get">["recording"]>().toEqualTypeOf<Recording>();
expectTypeOf<Thread["context"]["url"]>().toEqualTypeOf<string | undefined>();
expectTypeOf<Erasure["receipt"]>().toEqualTypeOf<SignedReceipt | null>();
expectTypeOf<Summary["state"]>().toEqualTypeOf<"pending" | "sanitized" | "indexed" | "rejected">();
expectTypeOf<Asset["filename"]>().toEqualTypeOf<string | undefined>();

declare const client: Client;
// @ts-expect-error There is no such operation.
void client.call("threads.got", { threadId: "" });
// @ts-expect-error It lacks `threadId`.
void client.call("threads.get", {});
// @ts-expect-error It lacks the path's `id`.
void client.upload("assets.streamVideo", { durationMs: 1, idempotencyKey: "" }, new Blob());
