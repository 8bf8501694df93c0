import "./Dialog.css";
import { X } from "lucide-react";
import { type MouseEvent, type ReactNode, useId, useLayoutEffect, useRef } from "react";

interface Props {
  title: string;
  onClose: () => void;
  className?: string;
  /** A write is under way. Closing would neither stop it nor show how it ends, so the dialog stays. */
  isBusy?: boolean;
  children: ReactNode;
}

/** The first click of a double click may have led to the next step, whose button the second would press. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest(".button.primary")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Open for as long as it is rendered. A control with `data-autofocus` gets the focus. */
export function Dialog({ title, onClose, className = "", isBusy = false, children }: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  // Closing it before it leaves the page gives the focus back to what opened it.
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={`dialog card ${className}`}
      aria-labelledby={titleId}
      closedby={isBusy ? "none" : undefined}
      onCancel={(event) => isBusy && event.preventDefault()}
      onClickCapture={dropSecondClick}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
    >
      <div className="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <button
          type="button"
          className="button quiet"
          aria-label="Close"
          aria-disabled={isBusy}
          onClick={() => isBusy || onClose()}
        >
          <X />
        </button>
      </div>
      <div className="dialog-body stack">{children}</div>
    </dialog>
  );
}
