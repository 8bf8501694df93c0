import type { RecordedSession } from "@playhead/client";
import type { ReactNode } from "react";

export function SessionState({ session }: { session: RecordedSession }): ReactNode {
  return session.state === "running" ? (
    <span className="badge success" title="A session ends after about 30 idle minutes">
      Running
    </span>
  ) : (
    <span className="badge">Ended</span>
  );
}
