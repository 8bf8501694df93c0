import { type ReactNode, useCallback, useEffect, useImperativeHandle, useState } from "react";
import { Controls } from "./controls/Controls";
import { FrameActions } from "./controls/FrameActions";
import { usePlayback } from "./controls/usePlayback";
import { Feed } from "./feed/Feed";
import { useSliced } from "./hooks";
import { useLayout } from "./layout";
import { buildTimeline } from "./model/timeline";
import { Viewing } from "./model/viewing";
import { Panels } from "./Panels";
import { Legend } from "./seek/Legend";
import { SeekBar } from "./seek/SeekBar";
import { Stage } from "./stage/Stage";
import { useScreen } from "./stage/useScreen";
import type { PlayerProps } from "./types";
import { usePlace } from "./usePlace";

export function Player(props: PlayerProps): ReactNode {
  // Each recording has a playhead and a feed of its own.
  const { recording, isOpening } = props;
  const [shown, setShown] = useState({ recording, isOpening, count: 0 });
  if (shown.recording !== recording) {
    const goesOn = shown.isOpening && shown.recording.id === recording.id;
    setShown({ recording, isOpening, count: shown.count + (goesOn ? 0 : 1) });
  }
  return <RecordingPlayer key={shown.count} {...props} />;
}

function RecordingPlayer({ recording, isOpening = false, initial, onPainted, ref, ...props }: PlayerProps): ReactNode {
  const [viewing] = useState(() => new Viewing(recording, initial, props.lookups));
  viewing.extendTo(recording);
  const [layout, setLayout] = useLayout();
  const screen = useScreen(viewing, props.video);
  const read = useCallback(() => buildTimeline(recording), [recording]);
  const [timeline] = useSliced(screen.hasPainted && !isOpening ? read : undefined);
  useEffect(() => void (screen.hasPainted && onPainted?.()), [screen.hasPainted, onPainted]);
  usePlayback(viewing.clock, !isOpening);
  usePlace(viewing, props.onPlace);
  useEffect(() => viewing.clock.setIdle(timeline?.idle ?? []), [viewing, timeline]);
  useImperativeHandle(ref, () => ({ show: (to) => viewing.show(to), moment: () => viewing.moment() }), [viewing]);

  return (
    <Panels
      viewing={viewing}
      layout={layout}
      isInert={isOpening}
      feed={timeline && <Feed timeline={timeline} redactions={props.redactions} />}
    >
      <Stage screen={screen} layout={layout} onLayout={setLayout} overVideo={props.overVideo} />
      <SeekBar
        timeline={timeline}
        blanks={screen.blanks.all}
        points={props.points}
        onOpenPoint={props.onOpenPoint}
        overSeekBar={props.overSeekBar}
      />
      <Controls failures={timeline?.failures}>
        <Legend
          hasRun={Boolean(timeline?.lists.run.length)}
          hasPoints={Boolean(props.points?.length)}
          hasBlanks={screen.blanks.all.length > 0}
        />
        <FrameActions screen={screen} {...props} />
      </Controls>
    </Panels>
  );
}
