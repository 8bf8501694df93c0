import type { ReactNode } from "react";
import { CopyButton, Dialog } from "../ui";
import { Field } from "../ui/Field";

interface Props {
  title: string;
  label: string;
  secret: string;
  onClose: () => void;
}

/** Shows what the server gives only once. */
export function Secret({ title, label, secret, onClose }: Props): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="notice warning">Copy it now. It is not shown again.</p>
      <Field label={label}>
        <input readOnly data-autofocus value={secret} onFocus={({ target }) => target.select()} />
      </Field>
      <div className="row end">
        <CopyButton text={secret}>Copy {label.toLowerCase()}</CopyButton>
        <button type="button" className="button primary" onClick={onClose}>
          Done
        </button>
      </div>
    </Dialog>
  );
}
