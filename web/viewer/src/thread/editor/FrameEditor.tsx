import type { Asset } from "@playhead/client";
import { formatTime, type Frame } from "@playhead/player";
import { type ReactNode, useRef } from "react";
import { nextPointNumber } from "../points";
import { Editor } from "./Editor";
import { type Playing, type Revision, saveFrame, saveRevision } from "./uploads";

interface Props {
  playing: Playing;
  frame: Frame;
  onClose: () => void;
}

/** The bare frame is saved as the first version, so that the marks can be taken off again. */
export function FrameEditor({ playing, frame, onClose }: Props): ReactNode {
  const bare = useRef<Asset>(undefined);
  async function save(revision: Revision, isChanged: boolean): Promise<void> {
    bare.current ??= await saveFrame(playing, frame);
    if (isChanged) await saveRevision(bare.current, bare.current, revision);
  }
  return (
    <Editor
      title={`Annotate frame at ${formatTime(frame.atMs)}`}
      load={async () => ({ image: frame.image, marks: [], pins: [] })}
      nextNumber={nextPointNumber(playing.thread)}
      onSave={save}
      onClose={onClose}
    />
  );
}
