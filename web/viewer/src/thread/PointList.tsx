import "./PointList.css";
import type { Summary, Thread } from "@playhead/client";
import { Evidence } from "@playhead/player";
import { Image, MapPin } from "lucide-react";
import type { ReactNode } from "react";
import { MomentButton, type ShowFrame } from "./MomentButton";
import type { ThreadPoint } from "./points";

interface Props {
  points: ThreadPoint[];
  thread: Thread;
  summaries: Pick<Summary, "id">[] | undefined;
  onOpen: (captureId: string) => void;
  onShow: ShowFrame;
}

/** A point outlives its recording and its image, and then leads to neither. */
export function PointList({ points, thread, summaries, onOpen, onShow }: Props): ReactNode {
  if (points.length === 0) return null;
  return (
    <section className="card thread-panel stack" aria-labelledby="points">
      <h2 id="points">Points</h2>
      <ol className="point-list">
        {points.map(({ id, frame, captureId, ...point }) => (
          <li key={id}>
            <PointText {...point} />
            {frame && summaries?.some(({ id }) => id === frame.recordingId) && (
              <MomentButton frame={frame} onShow={onShow} />
            )}
            {captureId && thread.assets.some((asset) => asset.captureId === captureId) && (
              <button type="button" className="button quiet" onClick={() => onOpen(captureId)}>
                <Image />
                Image
              </button>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

export function PointText({ number, body }: Pick<ThreadPoint, "number" | "body">): ReactNode {
  return (
    <div className="point">
      <span className="point-pin">{number ?? <MapPin role="img" aria-label="Made while recording" />}</span>
      <p className="thread-text">
        <Evidence text={body} />
      </p>
    </div>
  );
}
