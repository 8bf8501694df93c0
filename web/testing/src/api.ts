import { randomUUID } from "node:crypto";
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
  video?: { webm: Buffer; durationMs: number; redaction?: string };
}

export class Api {
  constructor(
    readonly url: string,
    readonly key: string,
  ) {}

  /** Gives the answer's `data`; a refusal throws with its code and message. */
  async call<T>(operation: string, input: object = {}): Promise<T> {
    const request = { method: "POST", headers: { authorization: `Bearer ${this.key}` }, body: JSON.stringify(input) };
    const answer = await (await fetch(`${this.url}/api/${operation}`, request)).json();
    if (!answer.ok) throw new Error(`${operation}: ${answer.error.code}: ${answer.error.message}`);
    return answer.data;
  }

  async newProject(): Promise<string> {
    return (await this.call<{ id: string }>("projects.create", { name: `shop-${randomUUID().slice(0, 8)}` })).id;
  }

  async newKey(projectId: string, role: string, name: string = role): Promise<Api> {
    const { key } = await this.call<{ key: string }>("keys.create", { role, name, projectIds: [projectId] });
    return new Api(this.url, key);
  }

  /** Gives it what a project needs before its first run. */
  async prepareForRuns(projectId: string): Promise<void> {
    await this.call("retention.set", { projectId, events: "30d", media: "30d" });
    await this.newKey(projectId, "viewer");
  }

  async download(path: string): Promise<Buffer> {
    const answer = await fetch(this.url + path, { headers: { authorization: `Bearer ${this.key}` } });
    if (!answer.ok) throw new Error(`${path}: ${await answer.text()}`);
    return Buffer.from(await answer.arrayBuffer());
  }

  async newThread(projectId: string, url: string, fields: object = {}): Promise<string> {
    const context = { url, viewport: { width: 1280, height: 720 } };
    const input = { projectId, body: "Checkout fails", context, idempotencyKey: randomUUID(), ...fields };
    return (await this.call<{ id: string }>("threads.create", input)).id;
  }

  /** Waits until it is indexed. */
  async upload(recording: Recording, { projectId, body, subjectId, video, ...upload }: Upload): Promise<Stored> {
    const threadId = upload.threadId ?? (await this.newThread(projectId, recording.url, body ? { body } : {}));
    const add = <T>(operation: string, input: object): Promise<T> =>
      this.call(operation, { threadId, idempotencyKey: randomUUID(), ...input });
    if (video) {
      const { webm, ...about } = video;
      const input = { videoBase64: webm.toString("base64"), ...about };
      const { asset } = await add<{ asset: { id: string } }>("assets.uploadVideo", input);
      recording = { ...recording, mode: "video", video: { offsetMs: 0, ...recording.video, assetId: asset.id } };
    }
    await add("recordings.upload", { recording, subjectId });
    const wait = { recordingId: recording.id, waitMs: 30_000 };
    const { state } = await this.call<{ state: string }>("recordings.status", wait);
    if (state !== "indexed") throw new Error(`the recording is ${state}`);
    return { threadId, recordingId: recording.id };
  }
}
