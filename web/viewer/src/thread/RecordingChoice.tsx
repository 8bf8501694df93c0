import type { Summary } from "@playhead/client";
import { formatTime } from "@playhead/player";
import { MonitorPlay, Video } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  /** Newest first. */
  summaries: Summary[];
  shownId: string | undefined;
  onChoose: (id: string) => void;
}

export function RecordingChoice({ summaries, shownId, onChoose }: Props): ReactNode {
  return (
    <div role="group" aria-label="Recordings" className="row thread-choice">
      {summaries.toReversed().map(({ id, mode, durationMs, state }, index) => (
        <button key={id} type="button" className="button" aria-pressed={id === shownId} onClick={() => onChoose(id)}>
          {mode === "video" ? <Video /> : <MonitorPlay />}
          Recording {index + 1} <span className="mono">{formatTime(durationMs)}</span>
          {state === "rejected" && <span className="badge danger">rejected</span>}
          {state === "pending" && <span className="badge warning">pending</span>}
        </button>
      ))}
    </div>
  );
}
