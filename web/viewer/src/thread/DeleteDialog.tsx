import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call, type Erasure, useCan, useOperation } from "../api";
import { Dialog, Failure, Loading, Receipt } from "../ui";

interface Props {
  threadId: string;
  recordingId: string | undefined;
  onErased: (erasure: Erasure) => void;
  onClose: () => void;
}

export function DeleteDialog({ threadId, recordingId, onErased, onClose }: Props): ReactNode {
  const can = useCan();
  const targets = [
    {
      operation: "recordings.delete",
      input: recordingId && { recordingId },
      name: "This recording, with its video and saved frames",
    },
    { operation: "threads.delete", input: { threadId }, name: "The whole thread" },
  ].filter(({ operation, input }) => input && can(operation));
  const [operation, setOperation] = useState(targets[0]?.operation ?? "threads.delete");
  const input = operation === "threads.delete" ? { threadId } : { recordingId };
  const plan = useOperation<Erasure>(operation, { ...input, dryRun: true }, { gcTime: 0 });
  const erase = useMutation({
    mutationFn: () => call<Erasure>(operation, input),
    onSuccess: (it) => onErased(it),
    // A hold may have been placed since the plan was read.
    onError: () => plan.refetch(),
  });
  const mayErase = plan.data?.holds.length === 0 && !erase.isPending;

  return (
    <Dialog title="Delete for good" onClose={onClose}>
      <div role="radiogroup" aria-label="What to delete" className="stack">
        {targets.map((target) => (
          <label key={target.operation} className="row">
            <input
              type="radio"
              name="target"
              checked={target.operation === operation}
              onChange={() => setOperation(target.operation)}
            />
            {target.name}
          </label>
        ))}
      </div>
      {plan.isPending && <Loading />}
      {plan.data && <Receipt erasure={plan.data} />}
      {plan.data?.holds.map(({ id, reason }) => (
        <p key={id} role="alert" className="notice warning">
          A legal hold blocks this: {reason}
        </p>
      ))}
      {!plan.data?.holds.length && <Failure error={plan.error ?? erase.error} />}
      <div className="row end">
        <button type="button" className="button" data-autofocus onClick={onClose}>
          Cancel
        </button>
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
