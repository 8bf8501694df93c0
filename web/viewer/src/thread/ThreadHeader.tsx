import "./ThreadHeader.css";
import type { PlayerHandle } from "@playhead/player";
import { useMutation } from "@tanstack/react-query";
import { Download, Share2, Trash2 } from "lucide-react";
import { type ReactNode, type RefObject, useState } from "react";
import { call, download, type Erasure, refresh, type Summary, type Thread, useCan } from "../api";
import { CopyButton, Failure, listed, saveFile, Time, useTitle } from "../ui";
import { agentTask } from "./agentTask";
import { DeleteDialog } from "./DeleteDialog";
import { ShareDialog } from "./ShareDialog";

interface Props {
  thread: Thread;
  /** The one that is shown. */
  recording: Summary | undefined;
  player: RefObject<PlayerHandle | null>;
  isShared?: boolean;
  onErased: (erasure: Erasure) => void;
}

export function ThreadHeader({ thread, recording, player, isShared, onErased }: Props): ReactNode {
  const can = useCan();
  const [dialog, setDialog] = useState<"share" | "delete">();
  const close = (): void => setDialog(undefined);
  const bundle = useMutation({
    mutationFn: () => download(`/api/threads/${thread.id}/archive`),
    onSuccess: (file) => saveFile(`feedbacks-thread-${thread.id}.tar.gz`, file),
  });
  const title = thread.body.trim().split("\n", 1)[0] || "Untitled";
  useTitle(title);

  return (
    <>
      <header className="thread-header">
        <div className="thread-about">
          <h1 title={title}>{title}</h1>
          <p className="muted">
            {thread.author.name} · <Time value={thread.createdAt} /> · {thread.context.url}
          </p>
        </div>
        {isShared && <span className="badge">Shared with you, read-only</span>}
        {!isShared && (
          <div className="row">
            <button type="button" className="button" disabled={bundle.isPending} onClick={() => bundle.mutate()}>
              <Download />
              {bundle.isPending ? "Preparing the bundle…" : "Download complete thread bundle"}
            </button>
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
      {thread.draft && <Draft thread={thread} />}
      {dialog === "share" && <ShareDialog threadId={thread.id} onClose={close} />}
      {dialog === "delete" && (
        <DeleteDialog threadId={thread.id} recordingId={recording?.id} onErased={onErased} onClose={close} />
      )}
    </>
  );
}

function Draft({ thread }: { thread: Thread }): ReactNode {
  const mayPublish = useCan()("threads.publish");
  const publish = useMutation({
    mutationFn: () => call("threads.publish", { threadId: thread.id }),
    onSuccess: () => refresh("threads.get"),
  });
  const { recordings, media, diagnostics } = thread.pendingEvidence;
  const awaited = listed([
    [recordings, "recording"],
    [media, "media file"],
    [diagnostics, "diagnostic archive"],
  ]);
  return (
    <div className="notice warning row spread">
      <span>
        <strong>Pending draft.</strong> Its sender has not finished, so evidence may be missing.
        {awaited && ` Not readable yet: ${awaited}.`}
      </span>
      {mayPublish && (
        <button type="button" className="button" onClick={() => publish.mutate()}>
          Publish as it is
        </button>
      )}
      <Failure error={publish.error} />
    </div>
  );
}
