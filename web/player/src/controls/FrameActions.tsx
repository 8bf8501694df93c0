import { Camera, Link, PenLine } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useClock, useViewing } from "../hooks";
import { formatTime, messageOf } from "../model/format";
import { captureFrame, frameObstacle } from "../stage/capture";
import type { Screen } from "../stage/useScreen";
import type { Frame, PlayerProps } from "../types";

type Props = { screen: Screen } & Pick<PlayerProps, "onSaveFrame" | "onAnnotateFrame" | "onCopyLink">;

const SHOWN_MS = { success: 5000, danger: 20_000 };

export function FrameActions({ screen, onSaveFrame, onAnnotateFrame, onCopyLink }: Props): ReactNode {
  const viewing = useViewing();
  const hasVideo = viewing.recording.video !== undefined;
  const obstacle = useClock(({ atMs }) => frameObstacle(screen, hasVideo, atMs));
  const [isBusy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<{ tone: keyof typeof SHOWN_MS; text: string }>();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), SHOWN_MS[outcome.tone]);
    return () => clearTimeout(timer);
  }, [outcome]);

  const report = async (action: () => Promise<string | undefined>): Promise<void> => {
    setOutcome(undefined);
    try {
      const text = await action();
      if (text) setOutcome({ tone: "success", text });
    } catch (error) {
      setOutcome({ tone: "danger", text: messageOf(error) });
    }
  };
  const takingFrame = (handle: (frame: Frame) => Promise<string | undefined>): object => ({
    "aria-disabled": isBusy || obstacle !== undefined,
    title: obstacle,
    onClick: async () => {
      if (isBusy) return;
      if (obstacle) return setOutcome({ tone: "danger", text: obstacle });
      setBusy(true);
      await report(async () => handle(await captureFrame(screen, viewing.clock, hasVideo)));
      setBusy(false);
    },
  });
  const save = async (frame: Frame): Promise<string> => {
    await onSaveFrame?.(frame);
    return `Saved the frame at ${formatTime(frame.atMs)}.`;
  };
  const copy = async (): Promise<string> => {
    const moment = viewing.moment();
    await onCopyLink?.(moment);
    return `Copied a link to ${formatTime(moment.atMs)}.`;
  };

  return (
    <div className="controls-frames">
      {onSaveFrame && (
        <button type="button" className="button" {...takingFrame(save)}>
          <Camera />
          Save frame
        </button>
      )}
      {onAnnotateFrame && (
        <button type="button" className="button" {...takingFrame(async (frame) => void onAnnotateFrame(frame))}>
          <PenLine />
          Annotate frame
        </button>
      )}
      {onCopyLink && (
        <button type="button" className="button controls-link" title="Copy link to moment" onClick={() => report(copy)}>
          <Link />
          <span>Copy link to moment</span>
        </button>
      )}
      <div className="controls-outcome" role="status">
        {outcome && <p className={`notice ${outcome.tone}`}>{outcome.text}</p>}
      </div>
    </div>
  );
}
