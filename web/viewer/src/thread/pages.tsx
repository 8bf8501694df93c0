import { type ReactNode, useEffect, useState } from "react";
import { authorizeWith, useOperation } from "../api";
import { Loading } from "../ui";
import { useWholeRecording } from "./queries";
import { ThreadView } from "./ThreadView";
import { Unavailable } from "./Unavailable";

export function ThreadPage({ threadId }: { threadId: string }): ReactNode {
  return <ThreadView key={threadId} threadId={threadId} />;
}

export function RecordingPage({ recordingId }: { recordingId: string }): ReactNode {
  const summary = useOperation("recordings.status", { recordingId }, { gcTime: 0 });
  // The large read starts now, and not once the thread is known.
  useWholeRecording(recordingId);
  if (summary.data) return <ThreadView key={recordingId} threadId={summary.data.threadId} recording={summary.data} />;
  return summary.error ? <Unavailable what="recording" error={summary.error} /> : <Loading />;
}

function tokenInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

export function SharedPage(): ReactNode {
  const [threadId] = useState(() => new URLSearchParams(location.search).get("thread"));
  const [token] = useState(() => {
    const token = tokenInAddress();
    if (token) authorizeWith(token);
    return token;
  });
  // Two links to one thread differ only after the #, so the browser does not load the second by itself.
  useEffect(() => {
    const follow = (): void => void ((tokenInAddress() ?? token) !== token && location.reload());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [token]);
  if (threadId && token) return <ThreadView threadId={threadId} isShared />;
  return <Unavailable what="link" error={new Error("The link is not whole. Copy all of it, with the part after #.")} />;
}
