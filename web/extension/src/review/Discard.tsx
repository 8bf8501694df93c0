import { Trash2 } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { deleteCapture } from "../storage/captures";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/parts";

interface Props {
  captureId: string;
  hasDraft: boolean;
  disabled: boolean;
  onDone(): void;
}

export function Discard({ captureId, hasDraft, disabled, onDone }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const discarding = useAction();
  return (
    <>
      <button type="button" className="button danger" disabled={disabled} onClick={() => dialog.current?.showModal()}>
        <Trash2 />
        Discard
      </button>
      <dialog ref={dialog} className="card review-dialog" aria-labelledby="discard-title">
        <div className="stack">
          <h2 id="discard-title">Discard this capture?</h2>
          <p>
            Its video, events and images are removed from this computer.
            {hasDraft && " The pending draft stays on the server, until a reviewer deletes it."}
          </p>
          <Failure>{discarding.error}</Failure>
          <div className="row">
            <button type="button" className="button" onClick={() => dialog.current?.close()}>
              Keep
            </button>
            <button
              type="button"
              className="button primary danger"
              onClick={() => discarding.run(() => deleteCapture(captureId).then(onDone))}
            >
              Discard for good
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}
