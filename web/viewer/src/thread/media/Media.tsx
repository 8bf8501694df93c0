import "./Media.css";
import type { Asset, Thread } from "@playhead/client";
import { formatTime } from "@playhead/player";
import { Film, Maximize2 } from "lucide-react";
import type { ReactNode } from "react";
import { MomentButton, type ShowFrame } from "../MomentButton";
import { ApproveAll } from "./ApproveAll";
import { nameOf, Picture } from "./Picture";
import { RedactionBadge } from "./Verdict";

interface Props {
  thread: Thread;
  /** Shows them large, and plays a video in place. */
  leads: boolean;
  onOpen: (captureId: string) => void;
  onShow: ShowFrame;
}

export function Media({ thread, ...props }: Props): ReactNode {
  const { assets } = thread;
  return (
    <section className="card thread-panel stack" aria-labelledby="media">
      <div className="row spread">
        <h2 id="media">Frames and media</h2>
        <ApproveAll thread={thread} />
      </div>
      {assets.length === 0 ? (
        <p className="muted">No screenshot, saved frame or video is on this thread.</p>
      ) : (
        <ul className={props.leads ? "stack" : "media-tiles"}>
          {assets.map((asset) => (
            <Tile key={asset.captureId} asset={asset} {...props} />
          ))}
        </ul>
      )}
    </section>
  );
}

function Tile({ asset, leads, onOpen, onShow }: Omit<Props, "thread"> & { asset: Asset }): ReactNode {
  const opening = { "aria-label": `Open ${nameOf(asset).toLowerCase()}`, onClick: () => onOpen(asset.captureId) };
  const isVideo = asset.rendition === "tabVideo";
  const playsHere = isVideo && leads;
  return (
    <li className="media-tile">
      {playsHere ? (
        <Picture asset={asset} />
      ) : (
        <button type="button" className="media-open" {...opening}>
          {isVideo ? (
            <span className="media-picture media-lack muted">
              <Film />
              Video, {formatTime(asset.durationMs ?? 0)}
            </span>
          ) : (
            <Picture asset={asset} />
          )}
        </button>
      )}
      <div className="row spread media-caption">
        <RedactionBadge asset={asset} />
        {asset.recordingFrame && <MomentButton frame={asset.recordingFrame} onShow={onShow} />}
        {playsHere && (
          <button type="button" className="button quiet" {...opening}>
            <Maximize2 />
            Open
          </button>
        )}
      </div>
    </li>
  );
}
