import "./ThreadHeader.css";
import { pathOf, type Erasure, type Summary, type Thread } from "@playhead/client";
import { Evidence, type PlayerHandle } from "@playhead/player";
import { useMutation } from "@tanstack/react-query";
import { Share2, Trash2 } from "lucide-react";
import { type ReactNode, type RefObject, useState } from "react";
import { download, useCan } from "../api";
import { CopyButton, counted, Failure, SaveButton, saveFile, Time, useTitle } from "../ui";
import { agentTask } from "./agentTask";
import { DeleteDialog } from "./DeleteDialog";
import { isCleared } from "./media/states";
import { ShareDialog } from "./ShareDialog";

interface Props {
  thread: Thread;
  /** The one that is shown. */
  recording: Summary | undefined;
  player: RefObject<PlayerHandle | null>;
  isShared: boolean;
  onErased: (erasure: Erasure) => void;
}

export function ThreadHeader({ thread, recording, player, isShared, onErased }: Props): ReactNode {
  const can = useCan();
  const [dialog, setDialog] = useState<"share" | "delete">();
  const close = (): void => setDialog(undefined);
  const bundle = useMutation({
    mutationFn: async () => {
      saveFile(`feedbacks-thread-${thread.id}.tar.gz`, await download(pathOf("threads.bundle", { id: thread.id })));
      return thread.assets.filter((asset) => !isCleared(asset)).length;
    },
  });
  const withheld = bundle.data ?? 0;
  const title = thread.body.trim().split("\n", 1)[0] || "Untitled";
  const { url, viewport } = thread.context;
  useTitle(title);

  return (
    <>
      <header className="thread-header">
        <div className="thread-about">
          <h1 title={title}>
            <Evidence text={title} />
          </h1>
          <p className="muted">
            {thread.author.name} · <Time value={thread.createdAt} />
            {viewport && ` · ${viewport.width} × ${viewport.height}`}
            {url && (
              <span title={url}>
                {" "}
                · <Evidence text={url} />
              </span>
            )}
          </p>
        </div>
        {isShared && <span className="badge">Shared with you, read-only</span>}
        {!isShared && (
          <div className="row">
            <SaveButton saving={bundle}>
              {bundle.isPending ? "Preparing the bundle…" : "Download complete thread bundle"}
            </SaveButton>
            <CopyButton text={() => agentTask(thread, recording, player.current?.moment())}>
              Copy task for agent
            </CopyButton>
            {can("shares.create") && (
              <button type="button" className="button" onClick={() => setDialog("share")}>
                <Share2 />
                Share
              </button>
            )}
            {(can("threads.delete") || (recording && can("recordings.delete"))) && (
              <button type="button" className="button danger" onClick={() => setDialog("delete")}>
                <Trash2 />
                Delete
              </button>
            )}
          </div>
        )}
      </header>
      <Failure error={bundle.error} />
      {withheld > 0 && (
        <p role="status" className="notice warning">
          The bundle is without {counted(withheld, "media file")} that neither a reviewer nor the server has cleared.
          Its manifest says so.
        </p>
      )}
      {dialog === "share" && <ShareDialog thread={thread} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog thread={thread} recordingId={recording?.id} onErased={onErased} onClose={close} />
      )}
    </>
  );
}
