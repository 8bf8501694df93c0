import type { Size, VideoSegment } from "@playhead/recording";
import {
  BlobSource,
  BufferTarget,
  CanvasSource,
  EncodedPacket,
  EncodedVideoPacketSource,
  Input,
  Output,
  Quality,
  VideoSampleSink,
  type VideoSource,
  WEBM,
  WebMOutputFormat,
} from "mediabunny";
import { blackOut, type Box } from "./edits";
import { BITS_PER_SECOND, CODEC, KEY_FRAME_MS } from "./format";
import type { Piece, Timing } from "./timing";

export interface Film extends Size {
  /** With its duration and an index, so that it can be sought. */
  webm: Blob;
  durationMs: number;
  segments: VideoSegment[];
}

async function writeWebm(source: VideoSource, addFrames: () => Promise<void>): Promise<Blob> {
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  output.addVideoTrack(source);
  await output.start();
  try {
    await addFrames();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  await output.finalize();
  return new Blob([output.target.buffer as ArrayBuffer], { type: "video/webm" });
}

/** Nothing is encoded again. */
export async function packFilm({ packets, segments, durationMs }: Timing, { width, height }: Size): Promise<Film> {
  const source = new EncodedVideoPacketSource(CODEC);
  const decoderConfig = { codec: CODEC, codedWidth: width, codedHeight: height };
  const webm = await writeWebm(source, async () => {
    for (const { data, isKey, videoMs, durationMs } of packets) {
      const packet = new EncodedPacket(data, isKey ? "key" : "delta", videoMs / 1000, durationMs / 1000);
      await source.add(packet, { decoderConfig });
    }
  });
  return { webm, width, height, durationMs, segments };
}

export interface Watch {
  /** From 0 to 1. */
  onProgress(done: number): void;
  signal: AbortSignal;
}

/** Encodes every kept frame anew, so that the file has no trace of what was cut or covered. */
export async function editFilm(
  film: Film,
  pieces: Piece[],
  boxes: Box[],
  { onProgress, signal }: Watch,
): Promise<Film> {
  const durationMs = pieces.reduce((sum, piece) => sum + piece.sourceEndMs - piece.sourceStartMs, 0);
  if (durationMs === 0) throw new Error("the kept part has no video");
  const input = new Input({ source: new BlobSource(film.webm), formats: [WEBM] });
  const track = await input.getPrimaryVideoTrack();
  const context = new OffscreenCanvas(film.width, film.height).getContext("2d", { alpha: false });
  if (!track || !context) throw new Error("the video cannot be read");

  const quality = new Quality({ bitrate: BITS_PER_SECOND });
  const source = new CanvasSource(context.canvas, { codec: CODEC, quality, keyFrameInterval: KEY_FRAME_MS / 1000 });
  const addPiece = async ({ inputStartMs, sourceStartMs, sourceEndMs, outputStartMs }: Piece): Promise<void> => {
    const lengthMs = sourceEndMs - sourceStartMs;
    const samples = new VideoSampleSink(track).samples(inputStartMs / 1000, (inputStartMs + lengthMs) / 1000);
    // A frame is written once the next is known, which gives its duration.
    let drawnAtMs: number | undefined;
    const write = async (untilMs: number): Promise<void> => {
      if (drawnAtMs === undefined || untilMs <= drawnAtMs) return;
      await source.add((outputStartMs + drawnAtMs) / 1000, (untilMs - drawnAtMs) / 1000);
      onProgress((outputStartMs + untilMs) / durationMs);
    };
    for await (const sample of samples) {
      try {
        signal.throwIfAborted();
        const atMs = Math.max(0, Math.round(sample.timestamp * 1000) - inputStartMs);
        await write(atMs);
        sample.draw(context, 0, 0, film.width, film.height);
        blackOut(context, boxes, film);
        drawnAtMs = atMs;
      } finally {
        sample.close();
      }
    }
    await write(lengthMs);
  };
  const webm = await writeWebm(source, async () => {
    for (const piece of pieces) await addPiece(piece);
  }).finally(() => input.dispose());
  const segments = pieces.map(({ sourceStartMs, sourceEndMs, outputStartMs }) => ({
    sourceStartMs,
    sourceEndMs,
    outputStartMs,
  }));
  return { ...film, webm, durationMs, segments };
}
