import "../thread/ThreadHeader.css";
import type { Erasure, RecordedSession, Thread } from "@playhead/client";
import { Evidence } from "@playhead/player";
import { Share2, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "../api";
import { ShareDialog } from "../thread/ShareDialog";
import { counted, Time, useTitle } from "../ui";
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
  const [dialog, setDialog] = useState<"share" | "delete">();
  const close = (): void => setDialog(undefined);
  const { projectId, sessionId, url, userAgent, tabCount } = session;
  const title = url ? `Session on ${url}` : "Session";
  const tags = Object.entries(session.tags)
    .map((tag) => tag.join("="))
    .join(", ");
  useTitle(title);

  return (
    <>
      <header className="thread-header">
        <div className="thread-about">
          <h1 title={title}>
            <Evidence text={title} />
          </h1>
          <p className="muted">
            <span className="mono">{sessionId}</span> · <Time value={session.startedAt ?? session.createdAt} />
            {tabCount > 0 && ` · ${counted(tabCount, "tab")}`}
            {session.hasSubject && " · identified"}
            {tags && <span title={tags}> · {tags}</span>}
            {userAgent && <span title={userAgent}> · {userAgent}</span>}
          </p>
        </div>
        <div className="row">
          <SessionState session={session} />
          {isShared && <span className="badge">Shared with you, read-only</span>}
          {can("shares.create") && (
            <button type="button" className="button" onClick={() => setDialog("share")}>
              <Share2 />
              Share
            </button>
          )}
          {can("sessions.delete") && (
            <button type="button" className="button danger" onClick={() => setDialog("delete")}>
              <Trash2 />
              Delete
            </button>
          )}
        </div>
      </header>
      {dialog === "share" && thread && <ShareDialog thread={thread} onClose={close} />}
      {dialog === "delete" && (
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
    </>
  );
}
