// Encodes the tab's frames, and stores each with its time. So any part can be left out later, and a crash loses a second.

import type { Size } from "@playhead/recording";
import { messageOf } from "../errors";
import { database, type Packet } from "../storage/database";
import { BITS_PER_SECOND, CODEC, FRAMES_PER_SECOND, KEY_FRAME_MS, MAX_VIDEO_BYTES } from "../video/format";

declare const MediaStreamTrackProcessor: new (init: { track: MediaStreamTrack }) => {
  readable: ReadableStream<VideoFrame>;
};

const STORE_EVERY_MS = 1000;
const MAX_QUEUED_FRAMES = 2;
/** Leaves room for the container. */
const MAX_PACKET_BYTES = MAX_VIDEO_BYTES - 2 ** 21;

export class Camera {
  private readonly encoder: VideoEncoder;
  private readonly timer = setInterval(() => this.store(), STORE_EVERY_MS);
  private captureId = "";
  private onSince = Infinity;
  private keyDueAt = 0;
  /** From the frames' clock to the epoch: the least that any frame took to arrive. */
  private clockOffset = Infinity;
  private lastTime = 0;
  private waiting: Packet[] = [];
  private packets = 0;
  private bytes = 0;
  private stored: Promise<void> = Promise.resolve();
  private hasFailed = false;

  static async open(streamId: string, size: Size, onFailure: (reason: string) => void): Promise<Camera> {
    const { width, height } = size;
    const source = { chromeMediaSource: "tab", chromeMediaSourceId: streamId };
    // With equal bounds, Chrome fits a resized tab into the same frame.
    const bounds = { minWidth: width, maxWidth: width, minHeight: height, maxHeight: height };
    const video = { mandatory: { ...source, ...bounds, minFrameRate: 2, maxFrameRate: FRAMES_PER_SECOND } };
    const [track] = (await navigator.mediaDevices.getUserMedia({ video } as MediaStreamConstraints)).getVideoTracks();
    if (!track) throw new Error("Chrome gave no video track");
    return new Camera(track, size, onFailure);
  }

  private constructor(
    private readonly track: MediaStreamTrack,
    size: Size,
    private readonly onFailure: (reason: string) => void,
  ) {
    const fail = (error: unknown): void => this.fail(messageOf(error));
    this.encoder = new VideoEncoder({ output: (chunk) => this.keep(chunk), error: fail });
    const rates = { bitrate: BITS_PER_SECOND, framerate: FRAMES_PER_SECOND };
    this.encoder.configure({ codec: CODEC, ...size, ...rates, latencyMode: "realtime" });
    track.addEventListener("ended", () => this.fail("Chrome ended the tab's video"));
    const frames = new MediaStreamTrackProcessor({ track }).readable;
    frames.pipeTo(new WritableStream({ write: (frame) => this.take(frame) })).catch(fail);
  }

  run(captureId: string, isOn: boolean): void {
    this.captureId = captureId;
    this.onSince = isOn ? Math.min(this.onSince, Date.now()) : Infinity;
    if (!isOn) this.keyDueAt = 0;
  }

  async close(): Promise<void> {
    this.track.stop();
    clearInterval(this.timer);
    if (this.encoder.state === "configured") await this.encoder.flush();
    this.store();
    await this.stored;
  }

  private take(frame: VideoFrame): void {
    this.clockOffset = Math.min(this.clockOffset, Date.now() - frame.timestamp / 1000);
    const time = Math.max(this.lastTime + 1, Math.round(frame.timestamp / 1000 + this.clockOffset));
    if (time >= this.onSince && !this.hasFailed && this.encoder.encodeQueueSize < MAX_QUEUED_FRAMES) {
      const [timed, keyFrame] = [new VideoFrame(frame, { timestamp: time * 1000 }), time >= this.keyDueAt];
      if (keyFrame) this.keyDueAt = time + KEY_FRAME_MS;
      this.lastTime = time;
      this.encoder.encode(timed, { keyFrame });
      timed.close();
    }
    frame.close();
  }

  private keep(chunk: EncodedVideoChunk): void {
    this.bytes += chunk.byteLength;
    if (this.bytes > MAX_PACKET_BYTES) return this.fail(`it reached its limit of ${MAX_VIDEO_BYTES / 2 ** 20} MiB`);
    const data = new Uint8Array(chunk.byteLength);
    chunk.copyTo(data);
    this.waiting.push({ time: chunk.timestamp / 1000, isKey: chunk.type === "key", data });
  }

  private store(): void {
    const [batch, first] = [this.waiting.splice(0), this.packets];
    if (batch.length === 0) return;
    this.packets += batch.length;
    // After a failure the chain stays rejected, as a frame needs those before it.
    this.stored = this.stored.then(
      async () => void (await (await database()).put("packets", batch, [this.captureId, first])),
    );
    this.stored.catch((error) => this.fail(messageOf(error)));
  }

  private fail(reason: string): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    this.track.stop();
    this.onFailure(reason);
  }
}
