// Runs in a blank page, as a bundle: the browser has the video encoder that Node.js lacks.

export interface Packet {
  isKey: boolean;
  atMs: number;
  /** Base64. */
  data: string;
}

const BITS_PER_SECOND = 900_000;

/** Gives a VP8 packet for each JPEG, of which the first is a key frame. */
export async function encode(
  frames: { atMs: number; jpeg: string }[],
  width: number,
  height: number,
): Promise<Packet[]> {
  const chunks: EncodedVideoChunk[] = [];
  const encoder = new VideoEncoder({ output: (chunk) => chunks.push(chunk), error: reportError });
  encoder.configure({ codec: "vp8", width, height, bitrate: BITS_PER_SECOND, framerate: 10 });
  for (const [index, { atMs, jpeg }] of frames.entries()) {
    // eslint-disable-next-line no-restricted-globals -- it decodes a data URL
    const image = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${jpeg}`)).blob());
    const frame = new VideoFrame(image, { timestamp: Math.round(atMs * 1000) });
    encoder.encode(frame, { keyFrame: index === 0 });
    frame.close();
    image.close();
  }
  await encoder.flush();
  encoder.close();
  return chunks.map((chunk) => {
    const bytes = new Uint8Array(chunk.byteLength);
    chunk.copyTo(bytes);
    return {
      isKey: chunk.type === "key",
      atMs: chunk.timestamp / 1000,
      data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")),
    };
  });
}
