import { randomUUID } from "node:crypto";
import {
  type Answer,
  type ApiError,
  type Asset,
  Client,
  type Input,
  type Operation,
  type Role,
} from "@playhead/client";
import type { Recording } from "@playhead/recording";

export interface Stored {
  threadId: string;
  recordingId: string;
}

interface Upload {
  projectId: string;
  /** Without it, a thread is made. */
  threadId?: string;
  /** The new thread's text. */
  body?: string;
  subjectId?: string;
  /** Replaces the `assetId` of the recording's `video`. */
  video?: { webm: Buffer; durationMs: number; redaction?: Asset["redaction"] };
}

/** Names what failed and its code, which tests look for. */
function explaining(what: string): (error: ApiError) => string {
  return ({ code, message, details }) => `${what}: ${code}: ${message}${details ? ` ${JSON.stringify(details)}` : ""}`;
}

/** The client, with the steps that set a test's scene. */
export class Api {
  private readonly client: Client;

  constructor(
    readonly url: string,
    readonly key: string,
  ) {
    this.client = new Client(url, { key });
  }

  call<N extends Operation>(operation: N, input = {} as Input<N>): Promise<Answer<N>> {
    return this.client.call(operation, input, { explain: explaining(operation) });
  }

  async newProject(): Promise<string> {
    return (await this.call("projects.create", { name: `shop-${randomUUID().slice(0, 8)}` })).id;
  }

  async newKey(projectId: string, role: Role, name: string = role): Promise<Api> {
    const { key } = await this.call("keys.create", { role, name, projectIds: [projectId] });
    return new Api(this.url, key);
  }

  /** Gives it what a project needs before its first run. */
  async prepareForRuns(projectId: string): Promise<void> {
    await this.call("retention.set", { projectId, events: "30d", media: "30d" });
    await this.newKey(projectId, "viewer");
  }

  async download(path: string): Promise<Buffer> {
    const file = await this.client.download(path, { explain: explaining(path) });
    return Buffer.from(await file.arrayBuffer());
  }

  async newThread(projectId: string, url: string, fields: Partial<Input<"threads.create">> = {}): Promise<string> {
    const context = { url, viewport: { width: 1280, height: 720 } };
    const input = { projectId, body: "Checkout fails", context, idempotencyKey: randomUUID(), ...fields };
    return (await this.call("threads.create", input)).id;
  }

  /** Waits until it is indexed. */
  async upload(recording: Recording, { projectId, body, subjectId, video, ...upload }: Upload): Promise<Stored> {
    const threadId = upload.threadId ?? (await this.newThread(projectId, recording.url, body ? { body } : {}));
    if (video) {
      const { webm, ...about } = video;
      const input = { threadId, idempotencyKey: randomUUID(), videoBase64: webm.toString("base64"), ...about };
      const { asset } = await this.call("assets.uploadVideo", input);
      recording = { ...recording, mode: "video", video: { offsetMs: 0, ...recording.video, assetId: asset.id } };
    }
    await this.call("recordings.upload", { threadId, idempotencyKey: randomUUID(), recording, subjectId });
    const wait = { recordingId: recording.id, waitMs: 30_000 };
    const { state } = await this.call("recordings.status", wait);
    if (state !== "indexed") throw new Error(`the recording is ${state}`);
    return { threadId, recordingId: recording.id };
  }
}
