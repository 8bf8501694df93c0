import { formatTime } from "@playhead/player";
import type { Size } from "@playhead/recording";
import { type ReactNode, useCallback } from "react";
import type { Still } from "../storage/database";
import { useAction, useLoaded, useObjectUrl } from "../ui/hooks";
import { Failure } from "../ui/parts";
import type { Box } from "../video/edits";
import { drawStill } from "./drawStill";

interface Props {
  stills: Still[];
  /** Those that will be sent. */
  kept: Still[];
  /** By the server, after it is sent. */
  isRedacted(still: Still): boolean;
  boxes: Box[];
  video: Size | undefined;
  onSeek(atMs: number): void;
  onRemove: ((still: Still) => Promise<void>) | undefined;
}

function Item({ still, kept, isRedacted, boxes, video, onSeek, onRemove }: Props & { still: Still }): ReactNode {
  const { image, atMs, comment } = still;
  const drawn = useLoaded(
    useCallback(() => drawStill(image, boxes, video, comment?.point), [image, boxes, video, comment]),
  );
  const url = useObjectUrl(drawn.value);
  const removing = useAction();
  const name = `${comment ? "Comment" : "Frame"} at ${formatTime(atMs)}`;
  return (
    <li className="review-still">
      <a href={url} target="_blank" title="Open at full size">
        {url && <img src={url} alt={name} />}
      </a>
      <div className="stack">
        <div className="row">
          <button type="button" className="button" onClick={() => onSeek(atMs)}>
            {name}
          </button>
          {onRemove && (
            <button
              type="button"
              className="button quiet danger"
              aria-label={`Remove: ${name}`}
              onClick={() => removing.run(() => onRemove(still))}
            >
              Remove
            </button>
          )}
          {!kept.includes(still) && <span className="badge warning">Outside the video, so not sent</span>}
        </div>
        {comment && <p className="review-comment">{comment.body}</p>}
        {kept.includes(still) && (
          <p className="hint">
            {isRedacted(still)
              ? "The server redacts it: it covers private text, masked fields, and what the DOM replay lacks."
              : "The server does not redact this image."}
          </p>
        )}
        <Failure>{drawn.error ?? removing.error}</Failure>
      </div>
    </li>
  );
}

export function StillList(props: Props): ReactNode {
  return (
    <section className="card stack" aria-label="Frames and comments">
      <h2>Frames and comments</h2>
      {props.stills.length === 0 && <p className="muted">None. Save frame adds the picture at the playhead.</p>}
      <ul className="plain-list stack">
        {props.stills.map((still) => (
          <Item key={still.id} still={still} {...props} />
        ))}
      </ul>
    </section>
  );
}
