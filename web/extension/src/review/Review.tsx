import { type Frame, Player, type PlayerHandle } from "@playhead/player";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import { explain } from "../errors";
import { deleteStill, saveStill } from "../storage/captures";
import type { Draft, Still } from "../storage/database";
import { useLoaded, useObjectUrl } from "../ui/hooks";
import { Failure } from "../ui/parts";
import type { Edits } from "../video/edits";
import { Boxes } from "./Boxes";
import { Explanations, Interruptions } from "./Coverage";
import { Discard } from "./Discard";
import { EditTools } from "./EditTools";
import { edited, type Evidence, withComments } from "./evidence";
import { SendForm } from "./SendForm";
import { StillList } from "./StillList";
import { boxesToSend, isInVideo } from "./stills";
import { ticksLost } from "./ticksLost";
import { TrimHandles } from "./TrimHandles";
import { useDraft } from "./useDraft";

export interface Capture {
  title: string;
  /** As it was recorded. */
  source: Evidence;
  stills: Still[];
  draft: Draft;
}

interface Props {
  capture: Capture;
  onEnd(ending: { threadUrl?: string }): void;
}

export function Review({ capture: { title, source, ...stored }, onEnd }: Props): ReactNode {
  const { id, durationMs } = source.recording;
  const player = useRef<PlayerHandle>(null);
  const drafting = useDraft(id, stored.draft);
  const { edits, sending } = drafting.draft;
  const [stills, setStills] = useState(stored.stills);
  const [isBusy, setBusy] = useState(false);
  const isLocked = isBusy || sending !== undefined;
  // Present while the editor is open, which shows them over the unedited video.
  const [trial, setTrial] = useState<Edits>();
  const [progress, setProgress] = useState(0);
  const result = useLoaded(
    useCallback((signal) => edited(source, edits, { signal, onProgress: setProgress }), [source, edits]),
  );

  const shown = trial || result.error ? source : result.value;
  const commentIds = stills.flatMap((still) => (still.comment ? still.id : [])).join();
  const recording = useMemo(() => shown && withComments(shown.recording, commentIds.split(",")), [shown, commentIds]);
  const url = useObjectUrl(shown?.film?.webm);
  const videoMs = shown?.film?.durationMs;
  const video = useMemo(() => (url && videoMs ? { url, durationMs: videoMs } : undefined), [url, videoMs]);
  const ordered = useMemo(
    () => stills.toSorted((one, other) => one.atMs - other.atMs || one.id.localeCompare(other.id)),
    [stills],
  );
  const kept = useMemo(() => ordered.filter((still) => shown && isInVideo(shown, still)), [ordered, shown]);
  const points = useMemo(
    () => kept.flatMap(({ id, atMs, comment }) => (comment ? { id, atMs, label: comment.body } : [])),
    [kept],
  );
  const isReady = recording && result.value && !trial;

  const saveFrame = async ({ image, atMs }: Frame): Promise<void> => {
    const still = { id: crypto.randomUUID(), atMs, image };
    // First, so that no reload finds the new frame under the old tick.
    await drafting.change({ imagesTick: false });
    await saveStill(id, still).catch(explain("The frame was not saved"));
    setStills((before) => [...before, still]);
  };
  const remove = async (still: Still): Promise<void> => {
    await deleteStill(id, still.id);
    setStills((before) => before.filter((other) => other !== still));
  };
  const apply = (chosen: Edits): Promise<void> =>
    drafting.change({ edits: chosen, ...ticksLost(edits, chosen, durationMs) });
  const seek = (atMs: number): void => player.current?.show({ atMs });

  return (
    <div className="stack review">
      <header className="row">
        <img src="/icon-128.png" alt="" width={28} height={28} />
        <div className="grow">
          <h1>Review before sending</h1>
          <p className="hint line">{title || source.recording.url}</p>
        </div>
        <Discard captureId={id} hasDraft={Boolean(sending?.threadId)} disabled={isBusy} onDone={() => onEnd({})} />
        <a className="button primary" href="#send">
          Describe and send
        </a>
      </header>
      {(source.film || stills.length > 0) && (
        <p className="notice warning row review-warning">
          <TriangleAlert />
          {source.film
            ? "The pixels of the video and its frames are not masked. Watch the video, and trim or black out what is private."
            : "The images leave this computer as you see them. Remove those that show something private."}
        </p>
      )}
      <Interruptions recording={source.recording} />
      {recording ? (
        <Player
          ref={player}
          recording={recording}
          video={video}
          points={points}
          onSaveFrame={isLocked ? undefined : saveFrame}
          overSeekBar={trial && <TrimHandles edits={trial} durationMs={durationMs} onChange={setTrial} onSeek={seek} />}
          overVideo={trial && source.film && <Boxes edits={trial} video={source.film} onChange={setTrial} />}
        />
      ) : (
        <label className="card stack review-note">
          Applying the edits…
          <progress value={progress} />
        </label>
      )}
      <Failure>{result.error && `The edits could not be applied, so nothing can be sent: ${result.error}.`}</Failure>
      {source.film && (
        <EditTools
          edits={edits}
          trial={trial}
          durationMs={durationMs}
          disabled={isLocked}
          playheadMs={() => player.current?.moment().atMs ?? 0}
          onTry={setTrial}
          onApply={apply}
        />
      )}
      <div className="review-columns" id="send">
        <SendForm
          {...drafting}
          parcel={isReady ? { evidence: { ...result.value, recording }, stills: kept } : undefined}
          pictures={[...(source.film ? ["videoTick" as const] : []), ...(stills[0] ? ["imagesTick" as const] : [])]}
          onBusy={setBusy}
          onSent={(threadUrl) => onEnd({ threadUrl })}
        />
        <div className="stack">
          <StillList
            stills={ordered}
            kept={shown ? kept : ordered}
            isRedacted={(still) => Boolean(result.value && boxesToSend(result.value.recording, still))}
            boxes={edits.boxes}
            video={source.film}
            onSeek={seek}
            onRemove={isLocked ? undefined : remove}
          />
          <Explanations recording={recording ?? source.recording} />
        </div>
      </div>
    </div>
  );
}
