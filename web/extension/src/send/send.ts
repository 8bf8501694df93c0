// Each step first asks what the thread has, and carries an idempotency key. So a retry sends only what is missing.

import { vouchedBy, withoutRepeats } from "@playhead/capture";
import { type Asset, type Input, isApiError, type OnProgress, type Summary } from "@playhead/client";
import type { Size } from "@playhead/recording";
import { dataUrlOf } from "../blobs";
import type { Evidence } from "../review/evidence";
import { drawStill } from "../review/drawStill";
import { boxesToSend, videoTimeAt } from "../review/stills";
import type { Draft, Still, Ticked } from "../storage/database";
import { clamp } from "../video/edits";
import type { Api } from "./api";
import { parseTags } from "./tags";

export interface Parcel {
  evidence: Evidence;
  stills: Still[];
  draft: Draft;
}

export interface Watch {
  /** `done` runs from 0 to 1 within each step. */
  onStep(step: string, done: number): void;
  /** The draft is saved with this before anything more is sent. */
  onSending(sending: Draft["sending"]): Promise<void>;
}

const VIEWPORT_SIDE = [100, 20_000] as const;
const SANITIZER_WAIT_MS = 30_000;

/** Gives the thread's id. */
export async function send(api: Api, parcel: Parcel, watch: Watch): Promise<string> {
  const step = (name: string): OnProgress => {
    watch.onStep(name, 0);
    return (done) => watch.onStep(name, done);
  };
  const tags = parseTags(parcel.draft.tags);
  step("Making the draft");
  await api.checkKey();
  const threadId = parcel.draft.sending?.threadId ?? (await makeDraft(api, parcel, watch));
  const { assets } = await api.call("threads.get", { threadId });
  const upload = new Upload(api, parcel, threadId, assets);

  const videoId = parcel.evidence.film && (await upload.video(step("Uploading the video")));
  await upload.recording(videoId, tags, step("Uploading the recording"));
  for (const [index, still] of parcel.stills.entries()) {
    await upload.still(still, index + 1, step(`Uploading image ${index + 1} of ${parcel.stills.length}`));
  }
  step("Waiting for the server's redaction");
  await upload.checkAccepted();
  await api.call("threads.publish", { threadId });
  return threadId;
}

async function makeDraft(api: Api, { evidence: { recording }, draft }: Parcel, watch: Watch): Promise<string> {
  const wanted = draft.destination.project;
  const project = (await api.projects()).find(({ id, name }) => id === wanted || name === wanted);
  if (!project) throw new Error(`The key has no project "${wanted}".`);
  const { width, height } = (recording.environment as { viewport: Size }).viewport;
  const viewport = { width: clamp(width, ...VIEWPORT_SIDE), height: clamp(height, ...VIEWPORT_SIDE) };
  const input = {
    projectId: project.id,
    body: draft.body,
    context: { url: recording.url, viewport },
    subjectId: draft.subjectId.trim() || undefined,
    draft: true,
    idempotencyKey: recording.id,
  };
  await watch.onSending({});
  try {
    const { id: threadId } = await api.call("threads.create", input);
    await watch.onSending({ threadId });
    return threadId;
  } catch (error) {
    // The same input would have been refused on any earlier try, so there is no draft.
    if (isApiError(error, "VALIDATION", "ORIGIN_NOT_ALLOWED")) await watch.onSending(undefined);
    throw error;
  }
}

class Upload {
  private readonly recordingId: string;
  private readonly vouch: ReturnType<typeof vouchedBy>;

  constructor(
    private readonly api: Api,
    private readonly parcel: Parcel,
    private readonly threadId: string,
    private readonly assets: Asset[],
  ) {
    this.recordingId = parcel.evidence.recording.id;
    this.vouch = vouchedBy(parcel.evidence.recording.events);
  }

  async video(onProgress: OnProgress): Promise<string | undefined> {
    const { film } = this.parcel.evidence;
    const earlier = this.assets.find(({ rendition }) => rendition === "tabVideo");
    if (earlier || !film) return earlier?.id;
    const about = {
      id: this.threadId,
      ...this.fields("video"),
      durationMs: film.durationMs,
      ...this.claimOf("videoTick"),
    };
    return (await this.api.upload("assets.streamVideo", about, film.webm, { onProgress })).asset.id;
  }

  async recording(assetId: string | undefined, tags: Record<string, string>, onProgress: OnProgress): Promise<void> {
    if (await this.status(0)) return;
    const own = withoutRepeats(this.parcel.evidence.recording);
    const recording = { ...own, video: own.video && assetId !== undefined ? { ...own.video, assetId } : own.video };
    await this.api.call(
      "recordings.upload",
      { threadId: this.threadId, ...this.fields("recording"), recording, tags },
      { onProgress },
    );
  }

  /** A point can only come with a second version of an image. */
  async still(still: Still, number: number, onProgress: OnProgress): Promise<void> {
    const { id, atMs, image, comment } = still;
    const { evidence, draft } = this.parcel;
    const boxes = boxesToSend(evidence.recording, still);
    const filename = `${comment ? "comment" : "frame"}-${number}`;
    const about = { filename, ...this.claimOf("imagesTick"), boxes: boxes && this.vouch(boxes) };
    const put = async (
      step: string,
      fields: Partial<Input<"assets.upload">>,
      pin?: { x: number; y: number },
    ): Promise<Asset> => {
      const imageBase64 = await dataUrlOf(await drawStill(image, draft.edits.boxes, evidence.film, pin));
      const input = { threadId: this.threadId, ...this.fields(`${id}-${step}`), imageBase64, ...about, ...fields };
      return (await this.api.call("assets.upload", input, { onProgress })).asset;
    };
    const recordingFrame = { recordingId: this.recordingId, atMs, videoTimeMs: videoTimeAt(evidence, atMs) };
    const asset =
      this.assets.find((it) => it.filename === filename) ??
      (await put("frame", { rendition: "screenshot", recordingFrame }));
    if (!comment || asset.recordingFrame?.annotationId === id) return;
    const point = { id, body: comment.body, ...comment.point };
    await put("point", { rendition: "annotated", replacesAssetId: asset.id, point }, comment.point);
  }

  /** One that is still pending is durable, and will be read later. */
  async checkAccepted(): Promise<void> {
    const status = await this.status(SANITIZER_WAIT_MS);
    if (!status) throw new Error("The recording was deleted on the server.");
    if (status.state === "rejected")
      throw new Error(`The server could not sanitize the recording: ${status.rejection}.`);
  }

  private async status(waitMs: number): Promise<Summary | undefined> {
    try {
      return await this.api.call("recordings.status", { recordingId: this.recordingId, waitMs });
    } catch (error) {
      if (isApiError(error, "NOT_FOUND")) return undefined;
      throw error;
    }
  }

  /** Without a tick it claims nothing, since `pending` would keep the server from clearing what it can. */
  private claimOf(tick: keyof Ticked): { redaction?: "reviewed" } {
    return this.parcel.draft[tick] ? { redaction: "reviewed" } : {};
  }

  private fields(step: string): { idempotencyKey: string; subjectId?: string } {
    const subjectId = this.parcel.draft.subjectId.trim();
    return { idempotencyKey: `${this.recordingId}-${step}`, ...(subjectId && { subjectId }) };
  }
}
