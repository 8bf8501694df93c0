import { ApiError, type Erasure } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { Loading } from "../ui";
import { Erased } from "./Erased";
import { useRecordings, useThread } from "./queries";
import { Review } from "./Review";
import { Unavailable } from "./Unavailable";

interface Props {
  threadId: string;
  /** Without it or `?recording=`, the newest. */
  recordingId?: string;
  isShared?: boolean;
}

export function ThreadView(props: Props): ReactNode {
  const [erasure, setErasure] = useState<Erasure>();
  if (erasure) return <Erased erasure={erasure} threadId={props.threadId} onBack={() => setErasure(undefined)} />;
  return <LoadedThread {...props} onErased={setErasure} />;
}

function LoadedThread({ threadId, isShared = false, ...props }: Props & { onErased(it: Erasure): void }): ReactNode {
  const { data: thread, error } = useThread(threadId);
  const recordings = useRecordings(threadId, thread?.revision);
  const isRefused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  if (error && (isRefused || !thread)) return <Unavailable what={isShared ? "link" : "thread"} error={error} />;
  if (!thread || !recordings.isFetched) return <Loading />;
  return (
    <Review
      thread={thread}
      summaries={recordings.data?.items}
      error={error ?? recordings.error}
      isShared={isShared}
      {...props}
    />
  );
}
