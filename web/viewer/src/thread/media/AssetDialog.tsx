import type { Asset, Thread } from "@playhead/client";
import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "../../api";
import { Dialog, Time } from "../../ui";
import { RevisionEditor } from "../editor/RevisionEditor";
import { PointText } from "../PointList";
import type { ThreadPoint } from "../points";
import { nameOf, Picture } from "./Picture";
import { isCleared } from "./states";
import { RedactionBadge, Verdict, VIDEO_VERDICT } from "./Verdict";

interface Props {
  thread: Thread;
  /** The latest version. */
  asset: Asset;
  /** Oldest first, if they are known. */
  versions: Asset[] | undefined;
  points: ThreadPoint[];
  onClose: () => void;
}

export function AssetDialog({ thread, asset, versions, points, onClose }: Props): ReactNode {
  const can = useCan();
  const [earlierId, setEarlierId] = useState<string>();
  // As they were when the editor opened, so that a revision made meanwhile is refused and not overwritten.
  const [edited, setEdited] = useState<{ asset: Asset; versions: Asset[] }>();
  if (edited)
    return <RevisionEditor thread={thread} points={points} {...edited} onClose={() => setEdited(undefined)} />;

  const shown = versions?.find(({ id }) => id === earlierId) ?? asset;
  const isVideo = asset.rendition === "tabVideo";
  const mayDrawOn = isCleared(asset) || (asset.redaction === "pending" && can("assets.review"));
  const mayEdit = !isVideo && mayDrawOn && can("assets.upload");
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
          <Verdict asset={shown} />
          {mayEdit && versions && (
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
