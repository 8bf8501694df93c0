import type { ReactNode } from "react";
import { call, refresh, useAction, useCan } from "../api";
import { messageOf } from "../ui";
import { FormDialog } from "../ui/FormDialog";
import { takePinOff } from "./editor/layers";
import { PointText } from "./PointText";
import type { ThreadPoint } from "./points";

interface Props {
  threadId: string;
  point: ThreadPoint;
  onClose: () => void;
}

export function DeletePoint({ threadId, point, onClose }: Props): ReactNode {
  const can = useCan();
  // The server takes a repeat of the first step, so a retry can begin there.
  async function remove(): Promise<void> {
    const rest = await call("threads.removePoint", { threadId, pointId: point.id }).finally(() =>
      refresh("threads.get"),
    );
    await takePinOff(rest, point, can).catch((error: unknown) => {
      throw new Error(`The comment is deleted, but its pin is still on the image: ${messageOf(error)}`);
    });
  }
  const removal = useAction({ mutationFn: remove, onSuccess: onClose });
  return (
    <FormDialog
      title="Delete this point?"
      verb="Delete point"
      destroys
      action={removal}
      onSubmit={() => removal.mutate()}
      onClose={onClose}
    >
      <PointText number={point.number} body={point.body} />
      <p className="muted">Its comment is deleted for good. The other points keep their numbers.</p>
    </FormDialog>
  );
}
