import "../thread/Review.css";
import type { Erasure, RecordingFrame, SessionDetail } from "@playhead/client";
import { type SessionFrame, SessionPlayer, type SessionPlayerHandle } from "@playhead/player";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { useCan } from "../api";
import { LOOKUPS } from "../api/lookups";
import { Discussion } from "../thread/Discussion";
import { FrameEditor } from "../thread/editor/FrameEditor";
import { type Playing, saveFrame } from "../thread/editor/uploads";
import { Media } from "../thread/media/Media";
import { OpenAsset } from "../thread/media/OpenAsset";
import { useVersions } from "../thread/media/versions";
import { PointList } from "../thread/PointList";
import { usePoints } from "../thread/points";
import { useThread } from "../thread/queries";
import { copyText, Empty, Failure, Loading } from "../ui";
import { keepInAddress, linkToMoment, momentInAddress, pathOfSession } from "./address";
import { READER } from "./reader";
import { SessionHeader } from "./SessionHeader";

interface Props {
  detail: SessionDetail;
  /** Of the last read. */
  error: unknown;
  isShared: boolean;
  onNearEnd: (isNear: boolean) => void;
  onErased: (erasure: Erasure) => void;
}

/** The player does not wait for the thread, which only the panels below it and the saving of frames need. */
export function SessionReview({ detail, error, isShared, onNearEnd, onErased }: Props): ReactNode {
  const { session, tabs, recordings } = detail;
  const isRunning = session.state === "running";
  const listing = useMemo(() => ({ isRunning, tabs, recordings }), [isRunning, tabs, recordings]);
  const player = useRef<SessionPlayerHandle>(null);
  const [initial] = useState(momentInAddress);
  const { data: thread, error: threadError } = useThread(session.threadId);
  const versions = useVersions(thread);
  const points = usePoints(thread, undefined, versions.data);
  const markers = useMemo(
    () => points.flatMap(({ id, body, frame }) => (frame ? { ...frame, id, label: body } : [])),
    [points],
  );
  const [openCapture, setOpenCapture] = useState<string>();
  const [annotated, setAnnotated] = useState<SessionFrame>();
  const playingAt =
    thread &&
    (({ recordingId, redactions }: SessionFrame): Playing => ({ thread, summary: { id: recordingId }, redactions }));
  const mayUpload = useCan()("assets.upload") && playingAt !== undefined;

  function showFrame({ recordingId, atMs }: RecordingFrame): void {
    player.current?.show({ recordingId, inRecordingMs: atMs });
    scrollTo({ top: 0 });
  }

  return (
    <div className="page thread">
      <SessionHeader session={session} thread={thread} isShared={isShared} onErased={onErased} />
      <Failure error={error ?? threadError ?? versions.error} />
      {recordings.length > 0 ? (
        <SessionPlayer
          ref={player}
          listing={listing}
          reader={READER}
          lookups={LOOKUPS}
          initial={initial}
          points={markers}
          onNearEnd={onNearEnd}
          onPlace={keepInAddress}
          onOpenPoint={(marker) => setOpenCapture(points.find(({ id }) => id === marker.id)?.captureId)}
          onSaveFrame={mayUpload ? async (frame) => void (await saveFrame(playingAt(frame), frame)) : undefined}
          onAnnotateFrame={mayUpload ? setAnnotated : undefined}
          onCopyLink={(moment) => copyText(linkToMoment(isShared ? location.href : pathOfSession(session), moment))}
        />
      ) : (
        <NothingToPlay isRunning={isRunning} />
      )}
      {thread && (
        <div className="thread-review">
          <Discussion thread={thread} />
          <div className="stack">
            <Media thread={thread} leads={false} onOpen={setOpenCapture} onShow={showFrame} />
            <PointList
              points={points}
              thread={thread}
              summaries={recordings}
              onOpen={setOpenCapture}
              onShow={showFrame}
            />
          </div>
        </div>
      )}
      {thread && openCapture && (
        <OpenAsset
          key={openCapture}
          thread={thread}
          captureId={openCapture}
          versions={versions.data}
          points={points}
          onClose={() => setOpenCapture(undefined)}
        />
      )}
      {annotated && playingAt && (
        <FrameEditor playing={playingAt(annotated)} frame={annotated} onClose={() => setAnnotated(undefined)} />
      )}
    </div>
  );
}

function NothingToPlay({ isRunning }: { isRunning: boolean }): ReactNode {
  return isRunning ? (
    <div className="card thread-waiting">
      <Loading>The session has begun. Waiting for its first recording…</Loading>
    </div>
  ) : (
    <Empty title="This session has no recording">
      It sent no events, or its recordings have been erased or are past their retention period.
    </Empty>
  );
}
