import { Columns2, EyeOff, Globe, Play, RectangleHorizontal, Square } from "lucide-react";
import type { ReactNode } from "react";
import { Choice } from "../Choice";
import { Evidence } from "../Evidence";
import { useClock, useStore, useViewing } from "../hooks";
import type { Layout } from "../layout";
import { cut } from "../model/format";
import { BlockedList } from "./BlockedList";
import { BrokenNotice } from "./BrokenNotice";
import { ReplayView } from "./ReplayView";
import type { Screen } from "./useScreen";
import { VideoView } from "./VideoView";
import "./Stage.css";

const LONGEST_URL = 500;
const MEDIA = [
  { value: "video", name: "Video" },
  { value: "replay", name: "DOM replay" },
] as const;
const LAYOUTS = [
  { value: "compact", name: "Compact", icon: <RectangleHorizontal /> },
  { value: "larger", name: "Larger", icon: <Square /> },
  { value: "beside", name: "Beside", icon: <Columns2 /> },
] as const;

interface Props {
  screen: Screen;
  overVideo?: ReactNode;
  overReplay?: ReactNode;
  layout: Layout;
  onLayout: (layout: Layout) => void;
}

export function Stage({ screen, layout, onLayout, overVideo, overReplay }: Props): ReactNode {
  const viewing = useViewing();
  const { clock } = viewing;
  const { medium, setMedium, source } = screen;
  const cover = useClock(({ atMs }) => screen.coverAt(atMs));
  const isWaiting = useClock(({ waiting }) => waiting);
  const isAsking = useStore(screen.replay.library, (state) => state.isAsking);
  const isPlaying = useClock(({ playing }) => playing);
  const url = cut(
    useClock(({ atMs }) => viewing.urlAt(atMs)),
    LONGEST_URL,
  );
  const tab = useClock(({ atMs }) => viewing.tabLabelAt(atMs));
  const showsReplay = medium === "replay" && viewing.hasReplay;
  const isBare = medium === "replay" && !showsReplay;
  return (
    <>
      <div className="stage-bar">
        {showsReplay && tab && (
          <span className="badge" title="The tab that was last used, or that last loaded a page">
            {tab}
          </span>
        )}
        <p className="stage-url" title={url}>
          <Globe />
          <span className="visually-hidden">Page at the playhead: </span>
          <span className="player-line">
            <Evidence text={url} />
          </span>
        </p>
        {showsReplay && !cover && <BlockedList driver={screen.replay} />}
        {setMedium && <Choice label="Show" options={MEDIA} value={medium} onChange={setMedium} />}
        <Choice label="Layout" options={LAYOUTS} value={layout} onChange={onLayout} />
      </div>
      <div
        className="stage"
        data-covered={cover && ""}
        data-bare={isBare ? "" : undefined}
        data-seeking={isWaiting ? "" : undefined}
        aria-busy={isWaiting || isAsking}
      >
        {showsReplay && <ReplayView driver={screen.replay} />}
        {medium === "video" && source && "url" in source && (
          <VideoView key={source.url} driver={screen.video} {...source} />
        )}
        {isWaiting && !cover && <p className="stage-cover stage-waiting muted">Seeking…</p>}
        <div role="status">
          {cover && (
            <div className="stage-cover">
              <strong>
                <EyeOff />
                {cover.title}
              </strong>
              <p className="muted">{cover.detail}</p>
            </div>
          )}
        </div>
        <button type="button" className="stage-toggle" aria-label="Play or pause" onClick={() => clock.toggle()}>
          {!isPlaying && !cover && <Play fill="currentColor" />}
        </button>
        {medium === "video" ? overVideo : overReplay}
      </div>
      {showsReplay && <BrokenNotice driver={screen.replay} />}
    </>
  );
}
