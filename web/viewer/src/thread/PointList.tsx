import "./PointList.css";
import type { Summary, Thread } from "@playhead/client";
import { Image, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "../api";
import { DeletePoint } from "./DeletePoint";
import { MomentButton, type ShowFrame } from "./MomentButton";
import type { ThreadPoint } from "./points";
import { PointText } from "./PointText";

interface Props {
  points: ThreadPoint[];
  thread: Thread;
  summaries: Pick<Summary, "id">[] | undefined;
  onOpen: (captureId: string) => void;
  onShow: ShowFrame;
}

export function PointList(props: Props): ReactNode {
  const { points, thread } = props;
  const mayDelete = useCan()("threads.removePoint");
  const [deleting, setDeleting] = useState<ThreadPoint>();
  return (
    <>
      {points.length > 0 && (
        <section className="card thread-panel stack" aria-labelledby="points">
          <h2 id="points">Points</h2>
          <ol className="point-list">
            {points.map((point) => (
              <li key={point.id}>
                <PointText {...point} />
                <Leads point={point} {...props} />
                {mayDelete && point.isDeletable && (
                  <button
                    type="button"
                    className="button quiet"
                    aria-label={`Delete point ${point.number}`}
                    onClick={() => setDeleting(point)}
                  >
                    <Trash2 />
                  </button>
                )}
              </li>
            ))}
          </ol>
        </section>
      )}
      {deleting && <DeletePoint threadId={thread.id} point={deleting} onClose={() => setDeleting(undefined)} />}
    </>
  );
}

/** A point outlives its recording and its image, and then leads to neither. */
function Leads({
  point: { frame, captureId },
  thread,
  summaries,
  onOpen,
  onShow,
}: Props & { point: ThreadPoint }): ReactNode {
  return (
    <>
      {frame && summaries?.some(({ id }) => id === frame.recordingId) && <MomentButton frame={frame} onShow={onShow} />}
      {captureId && thread.assets.some((asset) => asset.captureId === captureId) && (
        <button type="button" className="button quiet" onClick={() => onOpen(captureId)}>
          <Image />
          Image
        </button>
      )}
    </>
  );
}
