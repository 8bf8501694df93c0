import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useCan, useWrite } from "../api";
import { FormDialog } from "../ui/FormDialog";

export function UnconfirmedRestore(): ReactNode {
  const mayConfirm = useCan()("retention.confirm");
  const [isAsking, setAsking] = useState(false);
  return (
    <section className="notice warning stack" aria-label="Unconfirmed restore">
      <p>
        <strong>Nothing is swept until an administrator confirms.</strong> The server was restored from a backup, and
        cannot know which holds were placed since. In every project, place those{" "}
        <Link href="/settings/holds">legal holds</Link> again and check the periods.
      </p>
      {mayConfirm && (
        <div className="row">
          <button type="button" className="button" onClick={() => setAsking(true)}>
            Confirm holds and periods
          </button>
        </div>
      )}
      {isAsking && <Confirm onClose={() => setAsking(false)} />}
    </section>
  );
}

function Confirm({ onClose }: { onClose: () => void }): ReactNode {
  const confirm = useWrite("retention.confirm", "retention.get");
  return (
    <FormDialog
      title="Are the holds and periods right?"
      verb="Confirm"
      destroys
      action={confirm}
      onSubmit={() => confirm.mutate({}, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>In every project, what is past its period and not held is then erased for good at the next sweep.</p>
    </FormDialog>
  );
}
