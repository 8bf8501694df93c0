import { gzipSync } from "fflate";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A browser compresses on the main thread. This much takes a few milliseconds. */
const CHUNK_BYTES = 256 * 1024;

/** In short tasks. */
export async function gzip(bytes: Bytes): Promise<Bytes> {
  const { readable, writable } = new CompressionStream("gzip");
  const compressed = new Response(readable).arrayBuffer();
  const writer = writable.getWriter();
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
    await writer.write(bytes.subarray(start, start + CHUNK_BYTES));
  }
  await writer.close();
  return new Uint8Array(await compressed);
}

/** For a closing page, which gets no further task. The browser has no way to do this. */
export function gzipAtOnce(bytes: Bytes): Bytes {
  return gzipSync(bytes, { level: 4, mtime: 0 }) as Bytes;
}
