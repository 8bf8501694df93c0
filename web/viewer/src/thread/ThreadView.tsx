import type { Erasure, Summary } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { isRefusal } from "../api/queryClient";
import { SessionView } from "../sessions/SessionView";
import { Loading } from "../ui";
import { Erased } from "./Erased";
import { useRecordings, useThread } from "./queries";
import { Review } from "./Review";
import { Unavailable } from "./Unavailable";

interface Props {
  threadId: string;
  /** Without it or `?recording=`, the newest. A session's thread then shows the whole session. */
  recording?: Summary;
  isShared?: boolean;
}

export function ThreadView(props: Props): ReactNode {
  const [erasure, setErasure] = useState<Erasure>();
  if (!erasure) return <LoadedThread {...props} onErased={setErasure} />;
  return (
    <Erased erasure={erasure}>
      {erasure.threads.includes(props.threadId) ? (
        <Link href="/threads">Back to the threads</Link>
      ) : (
        <Link href={`/threads/${props.threadId}`} onClick={() => setErasure(undefined)}>
          Back to the thread
        </Link>
      )}
    </Erased>
  );
}

function LoadedThread(props: Props & { onErased(it: Erasure): void }): ReactNode {
  const { threadId, recording, isShared = false, onErased } = props;
  const { data: thread, error } = useThread(threadId);
  const recordings = useRecordings(threadId, thread);
  if (error && (isRefusal(error) || !thread)) return <Unavailable what={isShared ? "link" : "thread"} error={error} />;
  if (!thread || !(thread.sessionId || recordings.isFetched)) return <Loading />;
  const shown = { isShared, onErased };
  if (!thread.sessionId) {
    const [summaries, failure] = [recordings.data?.items, error ?? recordings.error];
    return <Review thread={thread} summaries={summaries} recordingId={recording?.id} error={failure} {...shown} />;
  }
  if (!recording) return <SessionView target={{ threadId }} {...shown} />;
  return <Review thread={thread} summaries={[recording]} recordingId={recording.id} error={error} {...shown} />;
}
