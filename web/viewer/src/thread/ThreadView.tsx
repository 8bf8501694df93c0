import "./ThreadView.css";
import type { PlayerHandle } from "@playhead/player";
import { type ReactNode, useRef, useState } from "react";
import { useSearchParams } from "wouter";
import { ApiError, type Erasure, type RecordingFrame } from "../api";
import { Failure, Loading } from "../ui";
import { Diagnostics } from "./Diagnostics";
import { Discussion } from "./Discussion";
import { Erased } from "./Erased";
import { Media } from "./media/Media";
import { momentIn } from "./moments";
import { useRecordings, useThread } from "./queries";
import { RecordingChoice } from "./RecordingChoice";
import { RecordingPlayer } from "./RecordingPlayer";
import { ThreadHeader } from "./ThreadHeader";
import { Unavailable } from "./Unavailable";

interface Props {
  threadId: string;
  /** Without it or `?recording=`, the newest. */
  recordingId?: string;
  isShared?: boolean;
}

export function ThreadView({ threadId, recordingId, isShared = false }: Props): ReactNode {
  const [erasure, setErasure] = useState<Erasure>();
  if (erasure) return <Erased erasure={erasure} threadId={threadId} onBack={() => setErasure(undefined)} />;
  return <Evidence threadId={threadId} recordingId={recordingId} isShared={isShared} onErased={setErasure} />;
}

function Evidence({ threadId, recordingId, isShared, onErased }: Props & { onErased(it: Erasure): void }): ReactNode {
  const [query] = useSearchParams();
  const { data: thread, error } = useThread(threadId);
  const recordings = useRecordings(threadId, thread?.draft ?? false);
  const player = useRef<PlayerHandle>(null);
  const [choice, setChoice] = useState(() => ({ id: query.get("recording") ?? recordingId, moment: momentIn(query) }));

  const isRefused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  if (error && (isRefused || !thread)) return <Unavailable what={isShared ? "link" : "thread"} error={error} />;
  if (!thread || recordings.isPending) return <Loading />;

  const summaries = recordings.data?.items ?? [];
  const shownId = choice.id ?? summaries[0]?.id;
  // A recording that arrives later must not take the place of the one being watched.
  if (shownId !== choice.id) setChoice({ ...choice, id: shownId });
  const shown = summaries.find(({ id }) => id === shownId);

  function choose(id: string, atMs?: number): void {
    setChoice({ id, moment: { atMs } });
    const address = new URL(location.href);
    address.searchParams.set("recording", id);
    for (const name of ["t", "seq"]) address.searchParams.delete(name);
    history.replaceState(history.state, "", address);
  }

  function showFrame({ recordingId, atMs }: RecordingFrame): void {
    if (recordingId === shownId) player.current?.show({ atMs });
    else choose(recordingId, atMs);
    scrollTo({ top: 0 });
  }

  return (
    <div className="page thread">
      <ThreadHeader thread={thread} recording={shown} player={player} isShared={isShared} onErased={onErased} />
      <Failure error={error ?? recordings.error} />
      {summaries.length > (shown ? 1 : 0) && (
        <RecordingChoice summaries={summaries} shownId={shownId} onChoose={choose} />
      )}
      {shown && (
        <RecordingPlayer
          key={shown.id}
          ref={player}
          thread={thread}
          summary={shown}
          initial={choice.moment}
          isShared={isShared}
        />
      )}
      {!shown && recordings.data && (
        <p className="notice">
          {shownId
            ? "That recording is not on this thread. It may have been erased, or be past its retention period."
            : "This thread has no recording."}
        </p>
      )}
      <div className="thread-review">
        <Discussion thread={thread} onShow={showFrame} />
        <div className="stack">
          <Media thread={thread} onShow={showFrame} />
          <Diagnostics thread={thread} />
        </div>
      </div>
    </div>
  );
}
