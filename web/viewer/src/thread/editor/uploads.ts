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
  try {
    return (await call<{ asset: Asset }>("assets.upload", input)).asset;
  } finally {
    // Also after a refusal, whose cause may be a change that the page has not seen.
    await refresh("threads.get");
  }
}

/** An image must not show to everybody what its source withholds. */
function stateAfter(source: Asset | undefined): Asset["redaction"] | undefined {
  return source && !isCleared(source) ? "pending" : undefined;
}

export async function saveFrame(thread: Thread, summary: Summary, frame: Frame): Promise<Asset> {
  // The video may have been rejected since the page read it.
  const current = summary.video ? await call<Thread>("threads.get", { threadId: thread.id }) : thread;
  return upload(thread.id, frame.image, {
    rendition: "screenshot",
    recordingFrame: { recordingId: summary.id, atMs: frame.atMs, videoTimeMs: frame.videoTimeMs },
    redaction: stateAfter(videoOf(current, summary)),
  });
}

/** `backdrop` is the version that was drawn on. */
export function saveRevision(latest: Asset, backdrop: Asset, { image, ...marks }: Revision): Promise<Asset> {
  const fields = { rendition: "annotated", replacesAssetId: latest.id, redaction: stateAfter(backdrop), ...marks };
  return upload(latest.threadId, image, fields);
}
