import type { ReactNode } from "react";
import { Link } from "wouter";

const UUID_LENGTH = 36;

/** What a hold, an erasure or an entry of the audit trail is about. */
export function Target({ kind, id, isGone }: { kind: string; id: string; isGone?: boolean }): ReactNode {
  if (kind === "project") return "the project";
  if (kind === "expiry") return "what was past its period";
  if (kind === "policy") return `policy version ${id}`;
  const shown = (
    <span className="mono" title={kind === "subject" ? `The keyed hash of the subject's id: ${id}` : undefined}>
      {id.length > UUID_LENGTH ? `${id.slice(0, UUID_LENGTH - 1)}…` : id}
    </span>
  );
  const hasPage = !isGone && (kind === "thread" || kind === "recording");
  return (
    <>
      {kind} {hasPage ? <Link href={`/${kind}s/${id}`}>{shown}</Link> : shown}
    </>
  );
}
