import { formatTime } from "@playhead/player";
import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Asset, type Thread, useCan } from "../../api";
import { Dialog, Failure, Time } from "../../ui";
import { RevisionEditor } from "../editor/RevisionEditor";
import { pointsOf } from "../points";
import { nameOf, Picture } from "./Picture";
import { isCleared } from "./useAssetUrl";
import { RedactionBadge, Verdict } from "./Verdict";
import { useVersions } from "./versions";

interface Props {
  thread: Thread;
  /** The latest version. */
  asset: Asset;
  onClose: () => void;
}

export function AssetDialog({ thread, asset, onClose }: Props): ReactNode {
  const can = useCan();
  const { data: versions, error } = useVersions(asset);
  const [earlierId, setEarlierId] = useState<string>();
  const [isEditing, setEditing] = useState(false);

  const shown = versions?.find(({ id }) => id === earlierId) ?? asset;
  const points = pointsOf(thread).filter(
    ({ id, assetId }) =>
      id === asset.recordingFrame?.annotationId || (versions ?? [asset]).some((version) => version.id === assetId),
  );
  const mayEdit = asset.rendition !== "tabVideo" && can("assets.upload") && (isCleared(asset) || can("assets.review"));
  const title = nameOf(asset) + (asset.recordingFrame ? ` at ${formatTime(asset.recordingFrame.atMs)}` : "");

  return (
    <Dialog title={title} className="media-dialog" onClose={onClose}>
      <Picture asset={shown} />
      {points.map(({ number, body }) => (
        <p key={number} className="thread-text">
          <strong>Point {number}:</strong> {body}
        </p>
      ))}
      <Failure error={error} />
      <div className="row spread">
        <div className="row">
          <RedactionBadge asset={shown} />
          {versions && versions.length > 1 && (
            <div role="group" aria-label="Revisions" className="row">
              {versions.map(({ id }, index) => (
                <button
                  key={id}
                  type="button"
                  className="button"
                  aria-pressed={id === shown.id}
                  onClick={() => setEarlierId(id === asset.id ? undefined : id)}
                >
                  Revision {index + 1}
                </button>
              ))}
            </div>
          )}
          <span className="muted">
            <Time value={shown.createdAt} />
          </span>
        </div>
        <div className="row">
          <Verdict asset={shown} />
          {mayEdit && versions && (
            <button type="button" className="button primary" onClick={() => setEditing(true)}>
              <Pencil />
              Annotate
            </button>
          )}
        </div>
      </div>
      {isEditing && (
        <RevisionEditor
          thread={thread}
          asset={asset}
          versions={versions ?? [asset]}
          points={points}
          onClose={() => {
            setEditing(false);
            setEarlierId(undefined);
          }}
        />
      )}
    </Dialog>
  );
}
