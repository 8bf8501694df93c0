import type { Erasure, RecordedSession, Thread } from "@playhead/client";
import type { ReactNode } from "react";
import { useCan } from "../api";
import { ReviewHeader } from "../thread/ReviewHeader";
import { counted, Time } from "../ui";
import { EraseDialog } from "../ui/EraseDialog";
import { SessionState } from "./SessionState";

interface Props {
  session: RecordedSession;
  /** Absent until it has been read. */
  thread: Thread | undefined;
  isShared: boolean;
  onErased: (erasure: Erasure) => void;
}

export function SessionHeader({ session, thread, isShared, onErased }: Props): ReactNode {
  const can = useCan();
  const { projectId, sessionId, url, userAgent, tabCount } = session;
  const tags = Object.entries(session.tags)
    .map((tag) => tag.join("="))
    .join(", ");

  return (
    <ReviewHeader
      title={url ? `Session on ${url}` : "Session"}
      facts={
        <>
          <span className="mono">{sessionId}</span> · <Time value={session.startedAt ?? session.createdAt} />
          {tabCount > 0 && ` · ${counted(tabCount, "tab")}`}
          {session.hasSubject && " · identified"}
          {tags && <span title={tags}> · {tags}</span>}
          {userAgent && <span title={userAgent}> · {userAgent}</span>}
        </>
      }
      thread={thread}
      isShared={isShared}
      canDelete={can("sessions.delete")}
      deleteDialog={(close) => (
        <EraseDialog
          title="Delete this session for good"
          operation="sessions.delete"
          input={{ projectId, sessionId }}
          onErased={onErased}
          onClose={close}
        >
          <p>All its tabs go, with its comments and share links. Whatever it still sends is dropped.</p>
        </EraseDialog>
      )}
    >
      <SessionState session={session} />
    </ReviewHeader>
  );
}
