import type { Frame } from "@playhead/player";
import { type Asset, call, type Mark, refresh, type Summary, type Thread } from "../../api";
import { newId } from "../ids";
import { isCleared } from "../media/useAssetUrl";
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

async function upload(threadId: string, image: Blob, fields: object): Promise<Asset> {
  const input = { threadId, idempotencyKey: newId(), imageBase64: await dataUrl(image), ...fields };
  const { asset } = await call<{ asset: Asset }>("assets.upload", input);
  await refresh("threads.get");
  return asset;
}

/** The server wants a video time with every frame of a video recording, also with one of its DOM replay. */
async function videoTimeOf({ id, video }: Summary, { atMs, videoTimeMs }: Frame): Promise<number | undefined> {
  if (!video || videoTimeMs !== undefined) return videoTimeMs;
  const located = await call<{ videoTimeMs: number | null }>("recordings.locate", { recordingId: id, atMs });
  if (located.videoTimeMs === null) throw new Error("A frame can be saved only at a moment that the video shows.");
  return located.videoTimeMs;
}

export async function saveFrame(thread: Thread, summary: Summary, frame: Frame): Promise<Asset> {
  const video = videoOf(thread, summary);
  return upload(thread.id, frame.image, {
    rendition: "screenshot",
    recordingFrame: { recordingId: summary.id, atMs: frame.atMs, videoTimeMs: await videoTimeOf(summary, frame) },
    // A frame must not show to everybody what its video withholds.
    redaction: video && !isCleared(video) ? "pending" : undefined,
  });
}

export function saveRevision(latest: Asset, { image, ...marks }: Revision): Promise<Asset> {
  return upload(latest.threadId, image, { rendition: "annotated", replacesAssetId: latest.id, ...marks });
}
