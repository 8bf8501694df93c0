import { type ReactNode, useEffect, useImperativeHandle, useLayoutEffect, useMemo, useState } from "react";
import { Controls } from "../controls/Controls";
import { FrameActions } from "../controls/FrameActions";
import { usePlayback } from "../controls/usePlayback";
import { Feed } from "../feed/Feed";
import { useStore } from "../hooks";
import { useLayout } from "../layout";
import { SessionViewing } from "../model/session/viewing";
import { Panels } from "../Panels";
import { Legend } from "../seek/Legend";
import { SeekBar } from "../seek/SeekBar";
import { Stage } from "../stage/Stage";
import { useScreen } from "../stage/useScreen";
import type { Frame, SessionFrame, SessionPlayerProps } from "../types";
import { usePlace } from "../usePlace";
import { FeedReach } from "./FeedReach";
import { Gaps } from "./Gaps";
import { IdleChip } from "./IdleChip";
import { Lanes } from "./Lanes";
import { LiveButton } from "./LiveButton";
import "./SessionPlayer.css";

const NEAR_END_MS = 30_000;

/** Plays the recordings of one session as one, and holds only those near the playhead. */
export function SessionPlayer({ listing, reader, initial, onNearEnd, ref, ...props }: SessionPlayerProps): ReactNode {
  const [viewing] = useState(() => new SessionViewing(listing, reader, initial, props.lookups));
  useLayoutEffect(() => viewing.start(), [viewing]);
  useLayoutEffect(() => viewing.relist(listing), [viewing, listing]);
  useStore(viewing, (state) => state.revision);
  const { clock, plan, feed, idle } = viewing;
  const [layout, setLayout] = useLayout();
  const screen = useScreen(viewing, undefined);
  useEffect(() => void (screen.hasPainted && viewing.widen()), [screen.hasPainted, viewing]);
  usePlayback(clock, true);
  usePlace(viewing, (moment) => props.onPlace?.(viewing.lasting(moment)));
  const isNearEnd = useStore(clock, ({ atMs }) => clock.durationMs - atMs <= NEAR_END_MS);
  useEffect(() => onNearEnd?.(isNearEnd), [onNearEnd, isNearEnd]);
  useImperativeHandle(ref, () => ({ show: (to) => viewing.goTo(to) }), [viewing]);

  const points = useMemo(
    () =>
      props.points?.flatMap((point) => {
        const part = plan.parts.find(({ id }) => id === point.recordingId);
        return part ? { ...point, atMs: part.fromMs + point.atMs } : [];
      }),
    [props.points, plan],
  );
  const { onSaveFrame, onAnnotateFrame, onCopyLink } = props;
  const placed = (frame: Frame): SessionFrame => {
    const place = viewing.placeOf(frame.atMs);
    if (!place) throw new Error("No recording holds this frame.");
    return { ...frame, redactions: undefined, ...place };
  };
  const isWindowed = feed !== undefined && feed.ids.size < plan.parts.length;
  const isReading = plan.parts.some(({ id, isReadable }) => isReadable && viewing.shelf.awaits(id));
  const inspector = feed ? (
    <>
      <Feed timeline={feed.timeline} redactions={feed.redactions} />
      {isWindowed && <FeedReach plan={plan} ids={feed.ids} />}
    </>
  ) : isReading && !screen.coverAt(clock.state.atMs) ? undefined : (
    <p className="player-empty muted">No events near the playhead have been read.</p>
  );

  return (
    <Panels viewing={viewing} layout={layout} feed={inspector}>
      <Stage screen={screen} layout={layout} onLayout={setLayout} overReplay={<IdleChip />} />
      <div className="session-seek">
        <SeekBar
          timeline={feed?.timeline}
          blanks={[]}
          idle={idle}
          points={points}
          onOpenPoint={props.onOpenPoint}
          below={(width) => <Lanes viewing={viewing} width={width} />}
        />
      </div>
      <Controls failures={feed?.timeline.failures} isWindowed={isWindowed}>
        {plan.isRunning && <LiveButton isNearEnd={isNearEnd} />}
        <Legend hasPoints={Boolean(points?.length)} hasIdle={idle.length > 0} />
        <FrameActions
          screen={screen}
          onSaveFrame={onSaveFrame && ((frame) => onSaveFrame(placed(frame)))}
          onAnnotateFrame={onAnnotateFrame && ((frame) => onAnnotateFrame(placed(frame)))}
          onCopyLink={onCopyLink && ((moment) => onCopyLink(viewing.lasting(moment)))}
        />
      </Controls>
      <Gaps lanes={plan.lanes} />
    </Panels>
  );
}
