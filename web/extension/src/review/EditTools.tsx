import { Scissors, SquareDashed } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Failure, plural } from "../ui/parts";
import { cutAt, type Edits, isEdited, keptOf, NO_EDITS } from "../video/edits";

const NEW_BOX = { x: 0.4, y: 0.42, width: 0.2, height: 0.16 };

interface Props {
  edits: Edits;
  trial: Edits | undefined;
  durationMs: number;
  disabled: boolean;
  playheadMs(): number;
  onTry(trial: Edits | undefined): void;
  onApply(edits: Edits): void;
}

function summaryOf(edits: Edits, durationMs: number): string {
  const keptMs = keptOf(edits, durationMs).reduce((sum, span) => sum + span.toMs - span.fromMs, 0);
  const seconds = (ms: number): string => (ms / 1000).toFixed(1);
  const areas = plural(edits.boxes.length, "area");
  return `${seconds(keptMs)} of ${seconds(durationMs)} seconds kept, ${areas} blacked out. DOM replay is left out.`;
}

export function EditTools({ edits, trial, durationMs, disabled, playheadMs, onTry, onApply }: Props): ReactNode {
  const [mistake, setMistake] = useState<string>();
  const act = (action: () => void) => () => {
    setMistake(undefined);
    action();
  };
  const cut = (before: Edits): void => {
    const after = cutAt(before, playheadMs(), durationMs);
    if (after) onTry(after);
    else setMistake("Move the playhead into a kept part, away from its ends.");
  };
  const apply = (chosen: Edits): void => {
    onApply(chosen);
    onTry(undefined);
  };
  const open = (): void => {
    onTry(edits);
    scrollTo({ top: 0 });
  };
  const current = trial ?? edits;
  return (
    <section className="card stack review-tools" aria-label="Video editing" data-open={trial && ""}>
      <div className="row">
        {trial ? (
          <>
            <button type="button" className="button" onClick={act(() => cut(trial))}>
              <Scissors />
              Cut at playhead
            </button>
            <button
              type="button"
              className="button"
              onClick={act(() => onTry({ ...trial, boxes: [...trial.boxes, NEW_BOX] }))}
            >
              <SquareDashed />
              Add box
            </button>
            <button type="button" className="button" disabled={!isEdited(trial)} onClick={act(() => onTry(NO_EDITS))}>
              Reset
            </button>
          </>
        ) : (
          <button type="button" className="button" disabled={disabled} onClick={open}>
            <Scissors />
            Edit video
          </button>
        )}
        <p className="hint grow" role="status">
          {isEdited(current)
            ? summaryOf(current, durationMs)
            : trial
              ? "Drag the handles on the seek bar to trim. Drag across the video to black out an area."
              : "Trim it, or black out areas. Any edit leaves DOM replay out, as that could show what you removed."}
        </p>
        {trial && (
          <>
            <button type="button" className="button" onClick={act(() => onTry(undefined))}>
              Cancel
            </button>
            <button type="button" className="button primary" onClick={act(() => apply(trial))}>
              Apply edits
            </button>
          </>
        )}
      </div>
      <Failure>{mistake}</Failure>
    </section>
  );
}
