import type { Erasure, Input, Operation } from "@playhead/client";
import type { ReactNode } from "react";
import { call, useAction, useOperation } from "../api";
import { CancelButton } from "./CancelButton";
import { Dialog } from "./Dialog";
import { Failure } from "./Failure";
import { Loading } from "./Loading";
import { Receipt } from "./Receipt";

/** A release is no evidence, and its deletion no erasure. */
export type Deletion = Exclude<Extract<Operation, `${string}.delete`>, "releases.delete">;

interface Props {
  title: string;
  operation: Deletion;
  input: { [Name in Deletion]: Input<Name> }[Deletion];
  onErased: (erasure: Erasure) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Shows the dry run, and erases only once that has come and no hold is in the way. */
export function EraseDialog({ title, operation, input, onErased, onClose, children }: Props): ReactNode {
  const plan = useOperation(operation, { ...input, dryRun: true }, { gcTime: 0 });
  const erase = useAction({
    mutationFn: () => call(operation, input),
    onSuccess: (it) => onErased(it),
    // A hold may have been placed since the plan was read.
    onError: () => plan.refetch(),
  });
  const mayErase = plan.data?.holds.length === 0 && !plan.error && !erase.isPending;

  return (
    <Dialog title={title} isBusy={erase.isPending} onClose={onClose}>
      {children}
      {plan.isPending && <Loading />}
      {plan.data && <Receipt erasure={plan.data} />}
      {plan.data?.holds.map(({ id, reason }) => (
        <p key={id} role="alert" className="notice warning">
          A legal hold blocks this: {reason}
        </p>
      ))}
      {!plan.data?.holds.length && <Failure error={plan.error ?? erase.error} />}
      <div className="row end">
        <CancelButton isDefault isBusy={erase.isPending} onCancel={onClose} />
        <button
          type="button"
          className="button primary danger"
          aria-disabled={!mayErase}
          onClick={() => mayErase && erase.mutate()}
        >
          Erase
        </button>
      </div>
    </Dialog>
  );
}
