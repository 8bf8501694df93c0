import type { RecordingFrame } from "@playhead/client";
import { formatTime } from "@playhead/player";
import { Play } from "lucide-react";
import type { ReactNode } from "react";

export type ShowFrame = (frame: RecordingFrame) => void;

export function MomentButton({ frame, onShow }: { frame: RecordingFrame; onShow: ShowFrame }): ReactNode {
  return (
    <button type="button" className="button quiet mono" onClick={() => onShow(frame)}>
      <Play />
      <span className="visually-hidden">Go to</span> {formatTime(frame.atMs)}
    </button>
  );
}
