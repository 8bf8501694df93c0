import { type Asset, type Input, isApiError, type Mark, type Summary, type Thread } from "@playhead/client";
import type { Frame } from "@playhead/player";
import type { RedactionReport } from "@playhead/recording";
import { call, refresh } from "../../api";
import { mayPass, queryClient } from "../../api/queryClient";
import { onKeyLeft } from "../../api/session";
import { newId } from "../ids";
import { isCleared } from "../media/states";
import { videoOf } from "../media/useVideoSource";
import { nextPointNumber, type Place } from "../points";

export interface Revision {
  /** Gives the image with the marks and pins drawn in, so that an export shows them. `number` is the new point's. */
  draw: (number: number) => Promise<Blob>;
  markup: Mark[];
  point?: Place & { body: string };
}

type Upload = Input<"assets.upload">;

/** Another reviewer may add a point between the drawing and the upload. */
const TRIES = 3;

/** The last upload whose answer was lost. The same work sends the very same again, which the server stores once. */
let unanswered: { work: string; input: Upload } | undefined;
onKeyLeft(() => (unanswered = undefined));

function dataUrl(image: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(image);
  });
}

/** `work` tells one piece of work from another. */
async function upload(work: unknown, prepare: () => Promise<Omit<Upload, "idempotencyKey">>): Promise<Asset> {
  const name = JSON.stringify(work);
  const input = unanswered?.work === name ? unanswered.input : { ...(await prepare()), idempotencyKey: newId() };
  unanswered = undefined;
  try {
    return (await call("assets.upload", input)).asset;
  } catch (error) {
    if (mayPass(error)) unanswered = { work: name, input };
    throw error;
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

export function saveFrame(playing: Playing, frame: Frame): Promise<Asset> {
  const { thread, summary } = playing;
  const recordingFrame = { recordingId: summary.id, atMs: frame.atMs, videoTimeMs: frame.videoTimeMs };
  return upload(recordingFrame, async () => ({
    threadId: thread.id,
    imageBase64: await dataUrl(frame.image),
    rendition: "screenshot",
    recordingFrame,
    redaction:
      frame.medium === "video"
        ? stateAfter(videoOf(await currentThread(thread.id), summary))
        : await stateOfReplay(playing),
  }));
}

/** `backdrop` is the version that was drawn on, as it was then. */
export async function saveRevision(latest: Asset, backdrop: Asset, { draw, markup, point }: Revision): Promise<Asset> {
  async function prepare(): Promise<Omit<Upload, "idempotencyKey">> {
    const thread = await currentThread(latest.threadId);
    const replaced = thread.assets.find(({ id }) => id === latest.id);
    const source = backdrop.id === latest.id ? replaced : await call("assets.get", { assetId: backdrop.id });
    return {
      threadId: thread.id,
      // The pin's number is right only while nobody adds a point.
      revision: point && thread.revision,
      imageBase64: await dataUrl(await draw(nextPointNumber(thread))),
      rendition: "annotated",
      replacesAssetId: latest.id,
      // A later policy fills more of a screenshot, under the same id.
      redaction: stateAfter(replaced, source?.bytes === backdrop.bytes ? source : undefined),
      markup,
      point: point && { ...point, id: newId() },
    };
  }
  for (let tries = 1; ; tries++) {
    try {
      return await upload([latest.id, markup, point], prepare);
    } catch (error) {
      const isOvertaken = isApiError(error, "CONFLICT") && error.details?.revision !== undefined;
      if (!isOvertaken || tries === TRIES) throw error;
    }
  }
}
