import type { ReactNode } from "react";

interface Props {
  /** What has been sent cannot be called back, so the button then does nothing. */
  isBusy: boolean;
  /** It has the focus when its dialog opens. */
  isDefault?: boolean;
  onCancel(): void;
}

export function CancelButton({ isBusy, isDefault, onCancel }: Props): ReactNode {
  return (
    <button
      type="button"
      className="button"
      aria-disabled={isBusy}
      data-autofocus={isDefault || undefined}
      onClick={() => isBusy || onCancel()}
    >
      Cancel
    </button>
  );
}
