import { type Asset, isApiError, type Thread } from "@playhead/client";
import { useQuery } from "@tanstack/react-query";
import { CheckCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, refresh, useCan, useWrite } from "../../api";
import { CancelButton, counted, Dialog, Failure } from "../../ui";
import { Loaded } from "../../ui/Loaded";
import { nameOf, Picture } from "./Picture";
import { countIn, isSanitizing } from "./states";
import { VIDEO_VERDICT } from "./Verdict";
import { listAll } from "./versions";

export function ApproveAll({ thread }: { thread: Thread }): ReactNode {
  const can = useCan();
  const [isOpen, setOpen] = useState(false);
  if (!can("assets.review") || !can("assets.list")) return null;
  return (
    <>
      {countIn(thread.assets, "pending") > 0 && (
        <button type="button" className="button" onClick={() => setOpen(true)}>
          <CheckCheck />
          Approve all…
        </button>
      )}
      {isOpen && <Approval threadId={thread.id} onClose={() => setOpen(false)} />}
    </>
  );
}

interface Seen {
  revision: number;
  /** With earlier versions, which the approval reaches too. */
  assets: Asset[];
}

/** The revision is read first, so that the list has at least what that revision had. */
async function look(threadId: string): Promise<Seen> {
  const { revision } = await call("threads.get", { threadId });
  return { revision, assets: await listAll(threadId) };
}

const SANITIZING_POLL_MS = 1000;

/** What it shows stays still while the page follows the thread, so that nothing is approved unseen. */
function Approval({ threadId, onClose }: { threadId: string; onClose: () => void }): ReactNode {
  const seen = useQuery<Seen>({
    queryKey: ["approval", threadId],
    queryFn: () => look(threadId),
    gcTime: 0,
    refetchInterval: ({ state }) => state.data?.assets.some(isSanitizing) === true && SANITIZING_POLL_MS,
  });
  const approve = useWrite("assets.approveAll", "threads.get", "assets.list");
  const { revision, assets = [] } = seen.data ?? {};
  const pending = assets.filter(({ redaction }) => redaction === "pending");
  // An image that the server cannot redact becomes pending, and would be approved with the rest.
  const isSettled = !assets.some(isSanitizing);
  const mayApprove = pending.length > 0 && isSettled && !seen.isFetching && !approve.isPending;
  const submit = (): void =>
    approve.mutate(
      { threadId, revision },
      { onSuccess: onClose, onError: () => void refresh("approval", "threads.get") },
    );

  return (
    <Dialog title="Approve this thread's media" className="media-dialog" isBusy={approve.isPending} onClose={onClose}>
      <p className="muted">
        Check that these files show nothing private. Once they are approved, everyone who can read the thread sees them,
        and share links and exports have them.{" "}
        {pending.some(({ rendition }) => rendition === "tabVideo") && VIDEO_VERDICT}
      </p>
      <Loaded query={seen}>
        {() => (pending.length > 0 ? <Files assets={pending} /> : <p className="notice">Nothing awaits approval.</p>)}
      </Loaded>
      {!isSettled && <p className="notice">The server is still redacting some images. This goes on once it is done.</p>}
      {isApiError(approve.error, "CONFLICT") ? (
        <p role="alert" className="notice warning">
          The thread changed while you looked, so nothing was approved. Look through the files again.
        </p>
      ) : (
        <Failure error={approve.error} />
      )}
      <div className="row end">
        <CancelButton isBusy={approve.isPending} onCancel={onClose} />
        <button
          type="button"
          className="button primary"
          aria-disabled={!mayApprove}
          onClick={() => mayApprove && submit()}
        >
          Approve {counted(pending.length, "file")}
        </button>
      </div>
    </Dialog>
  );
}

function Files({ assets }: { assets: Asset[] }): ReactNode {
  return (
    <ul className="media-awaiting">
      {assets.map((asset) => (
        <li key={asset.id} className="media-tile">
          <Picture asset={asset} />
          <div className="row media-caption">
            {nameOf(asset)}
            {asset.supersededBy && ", an earlier version"}
          </div>
        </li>
      ))}
    </ul>
  );
}
