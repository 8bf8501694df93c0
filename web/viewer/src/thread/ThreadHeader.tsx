import { pathOf, type Erasure, type Summary, type Thread } from "@playhead/client";
import { Evidence, type PlayerHandle } from "@playhead/player";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode, RefObject } from "react";
import { download, useCan } from "../api";
import { CopyButton, counted, Failure, SaveButton, saveFile, Time } from "../ui";
import { agentTask } from "./agentTask";
import { DeleteDialog } from "./DeleteDialog";
import { isCleared } from "./media/states";
import { ReviewHeader } from "./ReviewHeader";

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
  const bundle = useMutation({
    mutationFn: async () => {
      saveFile(`feedbacks-thread-${thread.id}.tar.gz`, await download(pathOf("threads.bundle", { id: thread.id })));
      return thread.assets.filter((asset) => !isCleared(asset)).length;
    },
  });
  const withheld = bundle.data ?? 0;
  const { url, viewport } = thread.context;

  return (
    <>
      <ReviewHeader
        title={thread.body.trim().split("\n", 1)[0] || "Untitled"}
        facts={
          <>
            {thread.author.name} · <Time value={thread.createdAt} />
            {/* A session's tabs have sizes of their own, which its thread does not know. */}
            {viewport && !thread.sessionId && ` · ${viewport.width} × ${viewport.height}`}
            {url && (
              <span title={url}>
                {" "}
                · <Evidence text={url} />
              </span>
            )}
          </>
        }
        thread={thread}
        isShared={isShared}
        canDelete={can("threads.delete") || (recording !== undefined && can("recordings.delete"))}
        deleteDialog={(close) => (
          <DeleteDialog thread={thread} recordingId={recording?.id} onErased={onErased} onClose={close} />
        )}
      >
        {!isShared && (
          <>
            <SaveButton saving={bundle}>
              {bundle.isPending ? "Preparing the bundle…" : "Download complete thread bundle"}
            </SaveButton>
            <CopyButton text={() => agentTask(thread, recording, player.current?.moment())}>
              Copy task for agent
            </CopyButton>
          </>
        )}
      </ReviewHeader>
      <Failure error={bundle.error} />
      {withheld > 0 && (
        <p role="status" className="notice warning">
          The bundle is without {counted(withheld, "media file")} that neither a reviewer nor the server has cleared.
          Its manifest says so.
        </p>
      )}
    </>
  );
}
