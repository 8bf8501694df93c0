import { type Frame, type Moment, Player, type PlayerHandle, type Point } from "@playhead/player";
import { type ReactNode, type Ref, useMemo, useState } from "react";
import { isApiError, type Summary, type Thread, useCan } from "../api";
import { copyText, Failure, Loading } from "../ui";
import { FrameEditor } from "./editor/FrameEditor";
import { saveFrame } from "./editor/uploads";
import { AssetDialog } from "./media/AssetDialog";
import { useVideoSource } from "./media/useVideoSource";
import { linkTo } from "./moments";
import { imageOfPoint, markersOf } from "./points";
import { useWholeRecording } from "./queries";

interface Props {
  thread: Thread;
  summary: Summary;
  initial: Partial<Moment>;
  isShared?: boolean;
  ref: Ref<PlayerHandle>;
}

export function RecordingPlayer({ thread, summary, initial, isShared = false, ref }: Props): ReactNode {
  const { data, error } = useWholeRecording(summary.id);
  const video = useVideoSource(thread, summary);
  const mayUpload = useCan()("assets.upload");
  const [annotated, setAnnotated] = useState<Frame>();
  const [openPoint, setOpenPoint] = useState<Point>();
  const points = useMemo(() => data && markersOf(thread, data.recording), [thread, data]);

  if (isApiError(error, "UPLOAD_PENDING")) return <Loading>The recording is stored, and being sanitized…</Loading>;
  if (error) return <Failure error={error} />;
  if (!data) return <Loading>Loading the recording…</Loading>;

  const image = openPoint && imageOfPoint(thread, openPoint.id);
  return (
    <>
      <Player
        ref={ref}
        recording={data.recording}
        redactions={data.redactions}
        video={video}
        points={points}
        initial={initial}
        onOpenPoint={setOpenPoint}
        onSaveFrame={mayUpload ? async (frame) => void (await saveFrame(thread, summary, frame)) : undefined}
        onAnnotateFrame={mayUpload ? setAnnotated : undefined}
        onCopyLink={(moment) => copyText(linkTo(summary.id, moment, isShared))}
      />
      {annotated && (
        <FrameEditor thread={thread} summary={summary} frame={annotated} onClose={() => setAnnotated(undefined)} />
      )}
      {image && <AssetDialog thread={thread} asset={image} onClose={() => setOpenPoint(undefined)} />}
    </>
  );
}
