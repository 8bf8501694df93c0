import type { Erasure, Thread } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { useCan } from "../api";
import { type Deletion, EraseDialog } from "../ui/EraseDialog";

interface Props {
  thread: Thread;
  recordingId: string | undefined;
  onErased: (erasure: Erasure) => void;
  onClose: () => void;
}

export function DeleteDialog({ thread, recordingId, onErased, onClose }: Props): ReactNode {
  const threadId = thread.id;
  const can = useCan();
  const targets = [
    {
      operation: "recordings.delete" as const,
      input: recordingId && { recordingId },
      name: "This recording, with its video and saved frames",
    },
    {
      operation: "threads.delete" as const,
      input: { threadId },
      name: `The whole ${thread.sessionId ? "session" : "thread"}`,
    },
  ].filter(({ operation, input }) => input && can(operation));
  const [operation, setOperation] = useState<Deletion>(targets[0]?.operation ?? "threads.delete");
  const input = operation === "threads.delete" ? { threadId } : { recordingId: recordingId ?? "" };

  return (
    <EraseDialog title="Delete for good" operation={operation} input={input} onErased={onErased} onClose={onClose}>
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
    </EraseDialog>
  );
}
