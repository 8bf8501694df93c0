import { formatTime } from "@playhead/player";
import type { ReactNode } from "react";
import { type Items, type Thread, useCan, useOperation } from "../api";
import { Failure, Time } from "../ui";

interface Archive {
  id: string;
  status: string;
  createdAt: string;
}

interface Packet {
  console: { level: string; message: string; atMs: number }[];
  network: { url: string; type: string; durationMs: number; atMs: number; status: number | null }[];
}

/** What came with the thread outside any recording. Nothing, if there is none. */
export function Diagnostics({ thread }: { thread: Thread }): ReactNode {
  const enabled = useCan()("diagnostics.list");
  const { data, error } = useOperation<Items<Archive>>(
    "diagnostics.list",
    { threadId: thread.id },
    { enabled, gcTime: 0 },
  );
  const packet = thread.diagnostics as Partial<Packet> | undefined;
  if (!packet && !data?.items.length && !error) return null;

  const lines = [
    ...(packet?.console ?? []).map(({ atMs, level, message }) => ({ atMs, tag: level, text: message })),
    ...(packet?.network ?? []).map(({ atMs, type, url, status, durationMs }) => ({
      atMs,
      tag: type,
      text: `${url} · ${status || "status unknown"} · ${Math.round(durationMs)} ms`,
    })),
  ].sort((left, right) => left.atMs - right.atMs);

  return (
    <section className="card thread-panel stack" aria-labelledby="diagnostics">
      <h2 id="diagnostics">Diagnostics</h2>
      <Failure error={error} />
      {data?.items.map(({ id, status, createdAt }) => (
        <p key={id}>
          <span className={`badge ${status === "complete" ? "success" : "warning"}`}>{status}</span> An archive from{" "}
          <Time value={createdAt} />. {status === "complete" ? "It is in the thread's bundle." : "It cannot be read."}
        </p>
      ))}
      {packet && <p className="muted">A sample of up to 25 console lines and 50 requests, sent with the report.</p>}
      {lines.map(({ atMs, tag, text }, index) => (
        <p key={index} className="thread-text mono">
          {formatTime(atMs)} <span className="badge">{tag}</span> {text}
        </p>
      ))}
    </section>
  );
}
