import { type ReactNode, useState } from "react";
import { Evidence } from "../Evidence";
import { formatCount } from "../model/format";
import type { Stack, StackFrame } from "../model/lookups";
import { functionOfFrame, placeOfFrame, runsOf } from "../model/stack";
import "./MappedStack.css";

/** The chosen frame has its source below it. */
export function MappedStack({ frames, culprit }: Stack): ReactNode {
  const [chosen, setChosen] = useState(culprit);
  const row = (frame: StackFrame, place: number): ReactNode => (
    <Frame
      key={place}
      frame={frame}
      isChosen={place === chosen}
      onPress={() => setChosen(place === chosen ? null : place)}
    />
  );
  return (
    <div className="stack-frames">
      {runsOf(frames, culprit).flatMap(({ start, frames, isFolded }) => {
        const rows = frames.map((frame, index) => row(frame, start + index));
        return isFolded ? (
          <details key={start}>
            <summary className="muted">{formatCount(frames.length, "library frame")}</summary>
            {rows}
          </details>
        ) : (
          rows
        );
      })}
    </div>
  );
}

function Frame({ frame, isChosen, onPress }: { frame: StackFrame; isChosen: boolean; onPress: () => void }): ReactNode {
  return (
    <div>
      <button
        type="button"
        className="stack-frame mono"
        data-library={frame.original?.isLibrary || undefined}
        aria-expanded={isChosen}
        onClick={onPress}
      >
        <b>
          <Evidence text={functionOfFrame(frame)} />
        </b>{" "}
        <Evidence text={placeOfFrame(frame)} />
      </button>
      {isChosen && <Source frame={frame} />}
    </div>
  );
}

function Source({ frame: { original, source } }: { frame: StackFrame }): ReactNode {
  if (!original) return <p className="stack-lack muted">No source map covers this place.</p>;
  if (!source) {
    return <p className="stack-lack muted">No source: its map lacks the file's text, or this is a share link.</p>;
  }
  return (
    <ol className="stack-source mono" aria-label={`Source of ${original.file}`}>
      {source.lines.map((text, index) => {
        const line = source.firstLine + index;
        return (
          <li key={line} data-line={line} aria-current={line === original.line ? "location" : undefined}>
            <span>
              <Evidence text={text} />
            </span>
          </li>
        );
      })}
    </ol>
  );
}
