import "./Review.css";
import type { Erasure, RecordingFrame, Summary, Thread } from "@playhead/client";
import type { Moment, PlayerHandle } from "@playhead/player";
import { type ReactNode, useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { RunPanel } from "../runs/RunPanel";
import { pathOfSession } from "../sessions/address";
import { Failure } from "../ui";
import { Diagnostics } from "./Diagnostics";
import { Discussion } from "./Discussion";
import { Draft } from "./Draft";
import { Media } from "./media/Media";
import { OpenAsset } from "./media/OpenAsset";
import { useVersions } from "./media/versions";
import { useChoice } from "./moments";
import { PointList } from "./PointList";
import { usePoints } from "./points";
import { useWholeRecording } from "./queries";
import { RecordingChoice } from "./RecordingChoice";
import { RecordingPlayer } from "./RecordingPlayer";
import { ThreadHeader } from "./ThreadHeader";

interface Props {
  thread: Thread;
  /** Newest first. Absent if they could not be read. */
  summaries: Summary[] | undefined;
  recordingId?: string;
  /** Of the last read. */
  error: unknown;
  isShared: boolean;
  onErased: (erasure: Erasure) => void;
}

export function Review({ thread, summaries, recordingId, error, isShared, onErased }: Props): ReactNode {
  const player = useRef<PlayerHandle>(null);
  const [choice, choose] = useChoice(recordingId ?? summaries?.[0]?.id);
  const [, navigate] = useLocation();
  const shown = summaries?.find(({ id }) => id === choice.id);
  const whole = useWholeRecording(shown?.id);
  const versions = useVersions(thread);
  const points = usePoints(thread, whole.data?.recording, versions.data);
  const [openCapture, setOpenCapture] = useState<string>();

  function showFrame({ recordingId, atMs }: RecordingFrame): void {
    if (recordingId === shown?.id && player.current) player.current.show({ atMs });
    else if (thread.sessionId) navigate(`/recordings/${recordingId}?t=${Math.ceil(atMs)}`);
    else choose(recordingId, atMs);
    scrollTo({ top: 0 });
  }

  function showMoment(moment: Moment): void {
    player.current?.show(moment);
    scrollTo({ top: 0 });
  }

  // Without a recording, the screenshots or the video are what the reader came for.
  const mediaLeads = summaries?.length === 0 && thread.assets.length > 0;
  const media = <Media thread={thread} leads={mediaLeads} onOpen={setOpenCapture} onShow={showFrame} />;
  const findings = (
    <>
      <PointList points={points} thread={thread} summaries={summaries} onOpen={setOpenCapture} onShow={showFrame} />
      <Diagnostics thread={thread} />
    </>
  );
  return (
    <div className="page thread">
      <ThreadHeader thread={thread} recording={shown} player={player} isShared={isShared} onErased={onErased} />
      {thread.sessionId && shown && (
        <p className="notice">
          This recording is a part of one tab of a session.{" "}
          <Link
            href={`${pathOfSession({ ...thread, threadId: thread.id, sessionId: thread.sessionId })}?recording=${shown.id}`}
          >
            Watch the whole session
          </Link>
        </p>
      )}
      {thread.draft && <Draft thread={thread} />}
      <Failure error={error ?? versions.error} />
      {summaries && summaries.length > (shown ? 1 : 0) && (
        <RecordingChoice summaries={summaries} shownId={shown?.id} onChoose={choose} />
      )}
      {shown && (
        <RecordingPlayer
          key={shown.id}
          ref={player}
          thread={thread}
          summary={shown}
          whole={whole}
          points={points}
          initial={choice.moment}
          isShared={isShared}
          onOpenImage={setOpenCapture}
        />
      )}
      {whole.data && <RunPanel recording={whole.data.recording} onShow={showMoment} />}
      {!shown && summaries && (
        <p className="notice">
          {choice.id
            ? "That recording is not on this thread. It may have been erased, or be past its retention period."
            : "This thread has no recording, so there is no replay or timeline."}
        </p>
      )}
      <div className="thread-review" data-lead={mediaLeads ? "media" : undefined}>
        {mediaLeads && media}
        <div className="stack">
          <Discussion thread={thread} />
          {mediaLeads && findings}
        </div>
        {!mediaLeads && (
          <div className="stack">
            {media}
            {findings}
          </div>
        )}
      </div>
      {openCapture && (
        <OpenAsset
          key={openCapture}
          thread={thread}
          captureId={openCapture}
          versions={versions.data}
          points={points}
          onClose={() => setOpenCapture(undefined)}
        />
      )}
    </div>
  );
}
