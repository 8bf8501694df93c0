const PATIENCE_MS = 3000;

export interface AnonymousCopy {
  bytes: Uint8Array;
  headers: Record<string, string>;
}

/**
 * What a visitor without credentials gets, if anything. The host asks, since the page would log a refusal as its own
 * error, and the debugger's own loader sends cookies even when told not to.
 */
export async function fetchAnonymously(url: string, maxBytes: number): Promise<AnonymousCopy | undefined> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    // eslint-disable-next-line no-restricted-globals -- it asks the recorded site, and not the API
    const { ok, body, headers } = await fetch(url, {
      credentials: "omit",
      cache: "no-store",
      redirect: "error",
      signal,
    });
    if (!ok || headers.get("content-type")?.startsWith("text/html")) return void (await body?.cancel());
    let room = maxBytes;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, next) => ((room -= chunk.length) < 0 ? next.error() : next.enqueue(chunk)),
    });
    const bytes = new Uint8Array(await new Response(body?.pipeThrough(limit)).arrayBuffer());
    return { bytes, headers: Object.fromEntries(headers) };
  } catch {
    return undefined;
  }
}
