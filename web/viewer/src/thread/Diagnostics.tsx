import "./Diagnostics.css";
import type { Archive, DiagnosticPacket, Thread } from "@playhead/client";
import { Evidence, formatTime } from "@playhead/player";
import type { ReactNode } from "react";
import { useCan, useOperation } from "../api";
import { counted, Failure, Time } from "../ui";

interface Line {
  atMs: number;
  tag: string;
  tone: string;
  text: string;
}

const POLL_MS = 2000;

/** What came with the thread outside any recording. Nothing, if there is none. */
export function Diagnostics({ thread }: { thread: Thread }): ReactNode {
  const { data, error } = useOperation(
    "diagnostics.list",
    { threadId: thread.id },
    { enabled: useCan()("diagnostics.list"), gcTime: 0, refetchInterval: thread.draft && POLL_MS },
  );
  const packet = thread.diagnostics;
  if (!packet && !data?.items.length && !error) return null;
  return (
    <section className="card thread-panel stack" aria-labelledby="diagnostics">
      <h2 id="diagnostics">Diagnostics</h2>
      <Failure error={error} />
      {data?.items.map((archive) => (
        <ArchiveLine key={archive.id} {...archive} />
      ))}
      {packet && <Sample packet={packet} />}
    </section>
  );
}

function ArchiveLine({ status, createdAt, summary }: Archive): ReactNode {
  return (
    <p>
      <span className={`badge ${summary ? "success" : "warning"}`}>{status}</span> An archive, sent{" "}
      <Time value={createdAt} />.{" "}
      {summary ? `The thread's bundle has its ${counted(summary.fileCount, "file")}.` : "It cannot be read."}
      {summary?.omitted.length ? ` Left out: ${counted(summary.omitted.length, "file")}.` : ""}
    </p>
  );
}

function linesOf({ console, network }: DiagnosticPacket): Line[] {
  return [
    ...console.map(({ atMs, level, message }) => ({
      atMs,
      tag: level,
      tone: level === "warn" ? "warning" : "danger",
      text: message,
    })),
    ...network.map(({ atMs, type, url, status, durationMs }) => ({
      atMs,
      tag: type,
      tone: status && status >= 400 ? "danger" : "",
      text: `${url} · ${status || "status unknown"}${typeof durationMs !== "number" ? "" : ` · ${Math.round(durationMs)} ms`}`,
    })),
  ].sort((left, right) => left.atMs - right.atMs);
}

function Sample({ packet }: { packet: DiagnosticPacket }): ReactNode {
  return (
    <>
      <p className="muted thread-small">
        A sample of up to 25 console lines and 50 requests, sent with the report. It does not show that nothing else
        failed.
      </p>
      <ol className="diagnostics-lines">
        {linesOf(packet).map(({ atMs, tag, tone, text }, index) => (
          <li key={index}>
            <span className="mono muted">{formatTime(atMs)}</span>
            <span className={`badge ${tone}`}>{tag}</span>
            <span className="thread-text mono">
              <Evidence text={text} />
            </span>
          </li>
        ))}
      </ol>
    </>
  );
}
