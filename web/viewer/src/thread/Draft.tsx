import type { Thread } from "@playhead/client";
import type { ReactNode } from "react";
import { useCan, useWrite } from "../api";
import { Failure, listed } from "../ui";

export function Draft({ thread }: { thread: Thread }): ReactNode {
  const mayPublish = useCan()("threads.publish");
  const publish = useWrite("threads.publish", "threads.get");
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
        <button type="button" className="button" onClick={() => publish.mutate({ threadId: thread.id })}>
          Publish as it is
        </button>
      )}
      <Failure error={publish.error} />
    </div>
  );
}
