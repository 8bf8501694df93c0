import { isApiError } from "@playhead/client";
import type { ReactNode } from "react";
import { Empty, messageOf, useTitle } from "../ui";

interface Props {
  what: "thread" | "session" | "recording" | "link";
  error: unknown;
}

function explain({ what, error }: Props): string {
  if (what === "link" && isApiError(error, "UNAUTHENTICATED")) {
    return "It has expired or been revoked, or its thread has been erased. Ask whoever shared it for a new one.";
  }
  if (!isApiError(error, "NOT_FOUND")) return messageOf(error);
  return "It has been erased, is past its retention period, or belongs to a project that you cannot read.";
}

export function Unavailable(props: Props): ReactNode {
  useTitle("Not available");
  return (
    <div className="page" role="alert">
      <Empty title={`This ${props.what} is not available`}>{explain(props)}</Empty>
    </div>
  );
}
