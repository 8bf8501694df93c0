import type { Summary } from "@playhead/client";
import type { ReactNode } from "react";

export const STATES: Record<Summary["state"], string> = {
  pending: "Pending",
  sanitized: "Indexing",
  indexed: "Ready",
  rejected: "Rejected",
};

const TONES = { pending: "warning", sanitized: "warning", indexed: "success", rejected: "danger" };

const REJECTIONS: Record<string, string> = {
  LOG_LOST: "The log no longer holds it",
  UNREADABLE: "Its copy in the log is damaged",
  SANITIZER_FAILED: "It could not be sanitized",
  INDEXER_FAILED: "It could not be indexed",
  TOO_MANY_SECRETS: "It holds too many secrets for one recording",
};

export function RecordingState({ recording: { state, rejection } }: { recording: Summary }): ReactNode {
  const detail = state === "pending" ? "Sanitizing" : rejection && (REJECTIONS[rejection] ?? rejection);
  return (
    <>
      <span className={`badge ${TONES[state]}`}>{STATES[state]}</span>
      {detail && <div className="muted">{detail}</div>}
    </>
  );
}
