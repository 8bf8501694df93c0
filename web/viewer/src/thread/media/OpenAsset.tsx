import type { Asset, Erasure, Thread } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { refresh, useCan } from "../../api";
import { Dialog, Receipt } from "../../ui";
import { EraseDialog } from "../../ui/EraseDialog";
import type { ThreadPoint } from "../points";
import { AssetDialog } from "./AssetDialog";
import { nameOf } from "./Picture";
import { versionsOf } from "./versions";

interface Props {
  thread: Thread;
  captureId: string;
  /** Of all the thread's media, and so are the points. */
  versions: Asset[] | undefined;
  points: ThreadPoint[];
  onClose: () => void;
}

/** The dialog of an image or a video, and those of its erasure, which outlast it. */
export function OpenAsset({ thread, captureId, versions, points, onClose }: Props): ReactNode {
  const maySeeReceipt = useCan()("erasures.get");
  const [deleting, setDeleting] = useState<Asset>();
  const [erasure, setErasure] = useState<Erasure>();
  const asset = thread.assets.find((it) => it.captureId === captureId);

  function finish(erased: Erasure): void {
    void refresh("threads.get", "assets.list");
    if (maySeeReceipt) setErasure(erased);
    else onClose();
  }

  if (erasure) {
    return (
      <Dialog title="Erasure" onClose={onClose}>
        <Receipt erasure={erasure} />
      </Dialog>
    );
  }
  if (deleting) {
    return (
      <EraseDialog
        title="Delete for good"
        operation="assets.delete"
        input={{ assetId: deleting.id }}
        onErased={finish}
        onClose={() => setDeleting(undefined)}
      >
        <p>
          <strong>{nameOf(deleting)}</strong>
          {deleting.rendition !== "tabVideo" && ", in all its revisions and with its points"}
        </p>
      </EraseDialog>
    );
  }
  return (
    asset && (
      <AssetDialog
        thread={thread}
        asset={asset}
        versions={versionsOf(asset, versions)}
        points={points.filter((point) => point.captureId === captureId)}
        onDelete={() => setDeleting(asset)}
        onClose={onClose}
      />
    )
  );
}
