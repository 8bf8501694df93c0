import "./Media.css";
import { Film } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Thread } from "../../api";
import { MomentButton, type ShowFrame } from "../MomentButton";
import { AssetDialog } from "./AssetDialog";
import { nameOf, Picture } from "./Picture";
import { RedactionBadge } from "./Verdict";

export function Media({ thread, onShow }: { thread: Thread; onShow: ShowFrame }): ReactNode {
  const [openCapture, setOpenCapture] = useState<string>();
  const open = thread.assets.find(({ captureId }) => captureId === openCapture);
  return (
    <section className="card thread-panel stack" aria-labelledby="media">
      <h2 id="media">Frames and media</h2>
      {thread.assets.length === 0 && <p className="muted">No screenshot, saved frame or video is on this thread.</p>}
      <ul className="media-list">
        {thread.assets.map((asset) => (
          <li key={asset.captureId}>
            <button
              type="button"
              className="media-open"
              aria-label={`Open ${nameOf(asset).toLowerCase()}`}
              onClick={() => setOpenCapture(asset.captureId)}
            >
              {asset.rendition === "tabVideo" ? (
                <span className="media-picture media-lack muted">
                  <Film />
                  Video, {asset.width} × {asset.height}
                </span>
              ) : (
                <Picture asset={asset} />
              )}
            </button>
            <div className="row spread media-caption">
              <RedactionBadge asset={asset} />
              {asset.recordingFrame && <MomentButton frame={asset.recordingFrame} onShow={onShow} />}
            </div>
          </li>
        ))}
      </ul>
      {open && <AssetDialog thread={thread} asset={open} onClose={() => setOpenCapture(undefined)} />}
    </section>
  );
}
