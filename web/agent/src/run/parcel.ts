// A run's evidence on its way to the server. One that cannot be sent is kept in a file.

import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { withoutRepeats } from "@playhead/capture";
import type { Answer } from "@playhead/client";
import type { Recording } from "@playhead/recording";
import { z } from "zod";
import type { Api } from "../api";
import { writeWhole } from "../flow/store";
import { readChecked, versionOf } from "../input";
import type { Evidence } from "./stage";

/** It has a recording, or a trace that holds one. */
export interface Parcel extends Omit<Evidence, "recording"> {
  runId: string;
  recording?: Recording;
  trace?: Buffer;
}

export interface Label {
  threadId: string;
  subjectId?: string;
}

export type Finished = Answer<"runs.finish">;

const bytes = z.base64().transform((text) => Buffer.from(text, "base64"));

/** Version 1 has no boxes. */
const KEPT_VERSION = 2;

const Box = z.object({
  nodeId: z.int().optional(),
  digest: z.int().optional(),
  rects: z.array(z.tuple([z.number(), z.number(), z.number(), z.number()])),
});

const Kept = z.object({
  version: versionOf("kept runs", 1, KEPT_VERSION),
  runId: z.uuid(),
  threadId: z.uuid(),
  subjectId: z.string().optional(),
  runMs: z.number(),
  recording: z
    .looseObject({})
    .transform((it) => it as unknown as Recording)
    .optional(),
  trace: bytes.optional(),
  screenshots: z.array(z.object({ atMs: z.number(), jpeg: bytes, boxes: z.array(Box).optional() })),
  video: z
    .object({ webm: bytes, startMs: z.number(), durationMs: z.number(), needsReview: z.boolean().optional() })
    .optional(),
});

/** Sending it again adds nothing. */
export async function send(
  api: Api,
  parcel: Parcel & Label,
  runMs: () => number,
  redaction?: "sanitized",
): Promise<Finished> {
  const { runId, threadId, subjectId, video, trace, screenshots } = parcel;
  let { recording } = parcel;
  if (recording && video) {
    const { asset } = await api.call("assets.uploadVideo", {
      threadId,
      idempotencyKey: `${runId} video`,
      redaction: video.needsReview ? "pending" : redaction,
      videoBase64: video.webm.toString("base64"),
      durationMs: video.durationMs,
    });
    recording = { ...recording, mode: "video", video: { assetId: asset.id, offsetMs: -video.startMs } };
  }
  const file = trace ?? (await promisify(gzip)(JSON.stringify(recording ? withoutRepeats(recording) : {})));
  await api.upload("runs.upload", subjectId ? { subjectId } : {}, new Uint8Array(file));
  for (const { atMs, jpeg, boxes } of screenshots) {
    const recordingFrame = { recordingId: runId, atMs, videoTimeMs: video && atMs - video.startMs };
    await api.call("assets.upload", {
      threadId,
      idempotencyKey: `${runId} ${atMs}`,
      redaction,
      imageBase64: jpeg.toString("base64"),
      rendition: "screenshot",
      recordingFrame,
      boxes,
    });
  }
  return api.call("runs.finish", { runId, runMs: Math.round(runMs()) });
}

/** Only its owner can read it, since the server has not sanitized it. */
export async function keep(parcel: Parcel & Label, runMs: number): Promise<string> {
  const path = `playhead-run-${parcel.runId}.json`;
  const asBase64 = function (this: object, key: string, value: unknown): unknown {
    const original = Reflect.get(this, key);
    return Buffer.isBuffer(original) ? original.toString("base64") : value;
  };
  await writeWhole(path, JSON.stringify({ version: KEPT_VERSION, ...parcel, runMs }, asBase64), 0o600);
  return path;
}

export async function sendKept(api: Api, path: string): Promise<Finished> {
  const parcel = await readChecked(Kept, path);
  // The server may have part of the run, and knows a retry only if it is the same request. It ignores this claim.
  const claimOfOld = parcel.version === 1 ? "sanitized" : undefined;
  return send(api, parcel, () => parcel.runMs, claimOfOld);
}
