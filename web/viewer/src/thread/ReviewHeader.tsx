import "./ReviewHeader.css";
import type { Thread } from "@playhead/client";
import { Evidence } from "@playhead/player";
import { Share2, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "../api";
import { useTitle } from "../ui";
import { ShareDialog } from "./ShareDialog";

interface Props {
  title: string;
  /** The line under the title. */
  facts: ReactNode;
  /** What a share link opens. Absent until it has been read. */
  thread: Thread | undefined;
  isShared: boolean;
  canDelete: boolean;
  deleteDialog: (close: () => void) => ReactNode;
  /** What comes before the Share and Delete buttons. */
  children: ReactNode;
}

/** The top of a thread's or a session's page. */
export function ReviewHeader({ title, facts, thread, isShared, canDelete, deleteDialog, children }: Props): ReactNode {
  const can = useCan();
  const [dialog, setDialog] = useState<"share" | "delete">();
  const close = (): void => setDialog(undefined);
  useTitle(title);

  return (
    <>
      <header className="review-header">
        <div className="review-about">
          <h1 title={title}>
            <Evidence text={title} />
          </h1>
          <p className="muted">{facts}</p>
        </div>
        <div className="row">
          {children}
          {isShared && <span className="badge">Shared with you, read-only</span>}
          {!isShared && can("shares.create") && (
            <button type="button" className="button" onClick={() => setDialog("share")}>
              <Share2 />
              Share
            </button>
          )}
          {!isShared && canDelete && (
            <button type="button" className="button danger" onClick={() => setDialog("delete")}>
              <Trash2 />
              Delete
            </button>
          )}
        </div>
      </header>
      {dialog === "share" && thread && <ShareDialog thread={thread} onClose={close} />}
      {dialog === "delete" && deleteDialog(close)}
    </>
  );
}
