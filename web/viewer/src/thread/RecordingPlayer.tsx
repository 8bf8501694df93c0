import { isApiError, type Summary, type Thread } from "@playhead/client";
import { type Frame, type Moment, Player, type PlayerHandle } from "@playhead/player";
import { type ReactNode, type Ref, useMemo, useState } from "react";
import { useCan } from "../api";
import { LOOKUPS } from "../api/lookups";
import { endOpening } from "../api/opening";
import { keepInAddress, linkToMoment } from "../sessions/address";
import { copyText, Failure, Loading } from "../ui";
import { FrameEditor } from "./editor/FrameEditor";
import { saveFrame } from "./editor/uploads";
import { useVideoSource, videoOf } from "./media/useVideoSource";
import { WithheldVideo } from "./media/Verdict";
import type { ThreadPoint } from "./points";
import { useOpening, type Whole } from "./queries";

interface Props {
  thread: Thread;
  summary: Summary;
  whole: { data: Whole | undefined; error: unknown };
  points: ThreadPoint[];
  initial: Partial<Moment>;
  isShared: boolean;
  onOpenImage: (captureId: string | undefined) => void;
  ref: Ref<PlayerHandle>;
}

export function RecordingPlayer(props: Props): ReactNode {
  const { thread, summary, whole, points, initial, isShared, onOpenImage, ref } = props;
  const videoAsset = videoOf(thread, summary);
  const video = useVideoSource(videoAsset, summary);
  const mayUpload = useCan()("assets.upload");
  const [annotated, setAnnotated] = useState<Frame>();
  const markers = useMemo(
    () =>
      points.flatMap(({ id, body, frame }) =>
        frame?.recordingId === summary.id ? { id, atMs: frame.atMs, label: body } : [],
      ),
    [points, summary.id],
  );

  const opening = useOpening(summary, !whole.data && !whole.error && initial.atMs === undefined);
  const recording = whole.data?.recording ?? (whole.error ? undefined : opening);

  if (!recording) {
    if (whole.error && !isApiError(whole.error, "UPLOAD_PENDING")) return <Failure error={whole.error} />;
    return (
      <div className="card thread-waiting">
        <Loading>
          {summary.state === "pending" ? "The recording is stored, and being sanitized…" : "Loading the recording…"}
        </Loading>
      </div>
    );
  }
  const isOwnPage = (): boolean => location.pathname === `/recordings/${summary.id}`;
  // On a shared page the link is that page's own, with its token.
  const linkTo = (moment: Moment): string =>
    isShared
      ? linkToMoment(location.href, { ...moment, recordingId: summary.id })
      : linkToMoment(`/recordings/${summary.id}`, moment);
  const playing = { thread, summary, redactions: whole.data?.redactions };
  return (
    <>
      {videoAsset && <WithheldVideo asset={videoAsset} />}
      <Player
        ref={whole.data && ref}
        // A moment that is chosen while the opening shows needs a player that starts there.
        key={initial.atMs}
        recording={recording}
        isOpening={!whole.data}
        onPainted={endOpening}
        onPlace={(moment) => keepInAddress({ ...moment, recordingId: isOwnPage() ? undefined : summary.id })}
        redactions={whole.data?.redactions}
        video={video}
        lookups={LOOKUPS}
        points={markers}
        initial={initial}
        onOpenPoint={(marker) => onOpenImage(points.find(({ id }) => id === marker.id)?.captureId)}
        onSaveFrame={mayUpload ? async (frame) => void (await saveFrame(playing, frame)) : undefined}
        onAnnotateFrame={mayUpload ? setAnnotated : undefined}
        onCopyLink={(moment) => copyText(linkTo(moment))}
      />
      {annotated && <FrameEditor playing={playing} frame={annotated} onClose={() => setAnnotated(undefined)} />}
    </>
  );
}
