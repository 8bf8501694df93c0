import type { Moment } from "@playhead/player";

function numberIn(query: URLSearchParams, name: string): number | undefined {
  const number = Number(query.get(name)?.trim() || NaN);
  return Number.isFinite(number) && number >= 0 ? number : undefined;
}

export function momentIn(query: URLSearchParams): Partial<Moment> {
  return { atMs: numberIn(query, "t"), seq: numberIn(query, "seq") };
}

/** On a shared page the link is that page's own, with its token. */
export function linkTo(recordingId: string, { atMs, seq }: Moment, isShared: boolean): string {
  const link = new URL(isShared ? location.href : `/recordings/${recordingId}`, location.origin);
  if (isShared) link.searchParams.set("recording", recordingId);
  // Rounded up, since the moment must include what had happened by then.
  link.searchParams.set("t", String(Math.ceil(atMs)));
  if (seq === undefined) link.searchParams.delete("seq");
  else link.searchParams.set("seq", String(seq));
  return link.href;
}
