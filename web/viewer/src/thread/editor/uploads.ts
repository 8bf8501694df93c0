import type { Asset, Input, Mark, Summary, Thread } from "@playhead/client";
import type { Frame } from "@playhead/player";
import type { RedactionReport } from "@playhead/recording";
import { call, refresh } from "../../api";
import { queryClient } from "../../api/queryClient";
import { newId } from "../ids";
import { isCleared } from "../media/states";
import { videoOf } from "../media/useVideoSource";
import type { Place } from "../points";

export interface Revision {
  /** With the marks and pins drawn in, so that an export shows them. */
  image: Blob;
  markup: Mark[];
  point?: Place & { id: string; body: string };
}

function dataUrl(image: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(image);
  });
}

async function upload(threadId: string, image: Blob, fields: Partial<Input<"assets.upload">>): Promise<Asset> {
  const input = { threadId, idempotencyKey: newId(), imageBase64: await dataUrl(image), ...fields };
  try {
    return (await call("assets.upload", input)).asset;
  } finally {
    // Also after a refusal, whose cause may be a change that the page has not seen.
    await refresh("threads.get");
  }
}

/**
 * Whoever saves a picture has looked at it, which counts as a review unless it shows what a source withholds.
 * A source that is gone or has changed vouches for nothing.
 */
function stateAfter(...sources: (Asset | undefined)[]): Asset["redaction"] {
  // A pending copy would be approved with the thread's other media.
  if (sources.some((source) => source?.redaction === "rejected"))
    throw new Error("A reviewer has rejected what this picture shows, so it is not saved.");
  return sources.every((source) => source && isCleared(source)) ? "reviewed" : "pending";
}

/** A verdict may have come since the page read the thread. */
async function currentThread(threadId: string): Promise<Thread> {
  const thread = await call("threads.get", { threadId });
  queryClient.setQueryData(["threads.get", { threadId }], thread);
  return thread;
}

/** Where a frame is taken from. */
export interface Playing {
  thread: Thread;
  summary: Pick<Summary, "id" | "video">;
  /** As the page read it. Absent while the recording is still loading. */
  redactions: RedactionReport | undefined;
}

/** Every reader sees the sanitized replay, but a policy may have removed more since the page read it. */
async function stateOfReplay({ summary, redactions }: Playing): Promise<Asset["redaction"]> {
  if (!redactions) return "reviewed";
  const current = await call("recordings.get", { recordingId: summary.id });
  return JSON.stringify(current.redactions) === JSON.stringify(redactions) ? "reviewed" : "pending";
}

export async function saveFrame(playing: Playing, frame: Frame): Promise<Asset> {
  const { thread, summary } = playing;
  return upload(thread.id, frame.image, {
    rendition: "screenshot",
    recordingFrame: { recordingId: summary.id, atMs: frame.atMs, videoTimeMs: frame.videoTimeMs },
    redaction:
      frame.medium === "video"
        ? stateAfter(videoOf(await currentThread(thread.id), summary))
        : await stateOfReplay(playing),
  });
}

/** `backdrop` is the version that was drawn on, as it was then. */
export async function saveRevision(latest: Asset, backdrop: Asset, { image, ...marks }: Revision): Promise<Asset> {
  const replaced = (await currentThread(latest.threadId)).assets.find(({ id }) => id === latest.id);
  const source = backdrop.id === latest.id ? replaced : await call("assets.get", { assetId: backdrop.id });
  // A later policy fills more of a screenshot, under the same id.
  const redaction = stateAfter(replaced, source?.bytes === backdrop.bytes ? source : undefined);
  return upload(latest.threadId, image, { rendition: "annotated", replacesAssetId: latest.id, redaction, ...marks });
}
