import type { Asset, Thread } from "@playhead/client";
import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "../../api";
import { Dialog, Time } from "../../ui";
import { RevisionEditor } from "../editor/RevisionEditor";
import { PointText } from "../PointText";
import type { ThreadPoint } from "../points";
import { nameOf, Picture } from "./Picture";
import { mayDrawOn } from "./states";
import { RedactionBadge, Verdict, VIDEO_VERDICT } from "./Verdict";

interface Props {
  thread: Thread;
  /** The latest version. */
  asset: Asset;
  /** Oldest first, if they are known. */
  versions: Asset[] | undefined;
  points: ThreadPoint[];
  onDelete: () => void;
  onClose: () => void;
}

export function AssetDialog({ thread, asset, versions, points, onDelete, onClose }: Props): ReactNode {
  const can = useCan();
  const [earlierId, setEarlierId] = useState<string>();
  // As they were when the editor opened, so that a revision made meanwhile is refused and not overwritten.
  const [edited, setEdited] = useState<{ asset: Asset; versions: Asset[] }>();
  if (edited)
    return <RevisionEditor thread={thread} points={points} {...edited} onClose={() => setEdited(undefined)} />;

  const shown = versions?.find(({ id }) => id === earlierId) ?? asset;
  const isVideo = asset.rendition === "tabVideo";
  const edit = (versions: Asset[]): void => {
    setEdited({ asset, versions });
    setEarlierId(undefined);
  };
  return (
    <Dialog title={nameOf(asset)} className="media-dialog" onClose={onClose}>
      <Picture asset={shown} />
      {points.length > 0 && (
        <div>
          {points.map(({ id, number, body }) => (
            <PointText key={id} number={number} body={body} />
          ))}
        </div>
      )}
      <div className="row spread">
        <div className="row">
          {versions && versions.length > 1 && (
            <select
              className="field"
              aria-label="Revision"
              value={shown.id}
              onChange={({ target: { value } }) => setEarlierId(value === asset.id ? undefined : value)}
            >
              {versions.map(({ id }, index) => (
                <option key={id} value={id}>
                  Revision {index + 1} of {versions.length}
                </option>
              ))}
            </select>
          )}
          <RedactionBadge asset={shown} />
          <span className="muted thread-small">
            {shown.width} × {shown.height} · <Time value={shown.createdAt} />
          </span>
        </div>
        <div className="row">
          {isVideo && can("assets.review") && <span className="muted thread-small">{VIDEO_VERDICT}</span>}
          {can("assets.delete") && (
            <button type="button" className="button danger" onClick={onDelete}>
              <Trash2 />
              Delete
            </button>
          )}
          <Verdict asset={shown} />
          {mayDrawOn(asset, can) && versions && (
            <button type="button" className="button primary" onClick={() => edit(versions)}>
              <Pencil />
              Annotate
            </button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
