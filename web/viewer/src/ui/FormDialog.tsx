import type { ReactNode } from "react";
import { CancelButton } from "./CancelButton";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";

interface Props {
  title: string;
  /** The text of the button that does it. */
  verb: string;
  destroys?: boolean;
  action: { isPending: boolean; error: unknown };
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ title, verb, destroys, action, onSubmit, onClose, children }: Props): ReactNode {
  return (
    <Dialog title={title} isBusy={action.isPending} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!action.isPending) onSubmit();
        }}
      >
        {children}
        <Failure error={action.error} />
        <div className="row end">
          <CancelButton isDefault={destroys} isBusy={action.isPending} onCancel={onClose} />
          <button className={`button primary ${destroys ? "danger" : ""}`} aria-disabled={action.isPending}>
            {verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
