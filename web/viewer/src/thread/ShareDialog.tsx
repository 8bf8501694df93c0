import type { Thread } from "@playhead/client";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call, refresh, useAction, useOperation } from "../api";
import { CopyButton, Dialog, exactTime, Failure, listed, Time } from "../ui";
import { countIn } from "./media/states";

const HOUR_SECONDS = 3600;
const LIVES = [
  ["1 hour", 1],
  ["1 day", 24],
  ["7 days", 7 * 24],
  ["30 days", 30 * 24],
  ["90 days", 90 * 24],
] as const;

export function ShareDialog({ thread, onClose }: { thread: Thread; onClose: () => void }): ReactNode {
  const threadId = thread.id;
  const [hours, setHours] = useState(7 * 24);
  const shares = useOperation("shares.list", { threadId });
  const onSettled = (): Promise<void> => refresh("shares.list");
  const create = useAction({
    mutationFn: () => call("shares.create", { threadId, expiresInSeconds: hours * HOUR_SECONDS }),
    onSettled,
  });
  const revoke = useMutation({
    mutationFn: (shareId: string) => call("shares.revoke", { shareId }),
    onSuccess: ({ id }) => id === create.data?.id && create.reset(),
    onSettled,
  });
  // Somebody else may have revoked it.
  const isGone = shares.isSuccess && !shares.data.items.some(({ id }) => id === create.data?.id);
  const made = isGone ? undefined : create.data;

  return (
    <Dialog
      title={thread.sessionId ? "Share this session" : "Share this thread"}
      isBusy={create.isPending}
      onClose={onClose}
    >
      <p className="muted">
        Anyone with the link can read this thread, its recordings, and the media that a reviewer approved or the server
        redacted, also what is added later. They need no key, and can change nothing.
      </p>
      {thread.sessionId && (
        <p className="muted">
          That includes whatever the visitor does later in this session. Sharing lists it on Threads.
        </p>
      )}
      <Withheld thread={thread} />
      <div className="row">
        <label className="row">
          Expires after
          <select className="field" value={hours} onChange={(event) => setHours(Number(event.target.value))}>
            {LIVES.map(([name, hours]) => (
              <option key={name} value={hours}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <button type="button" className="button primary" data-autofocus onClick={() => create.mutate()}>
          Create link
        </button>
      </div>
      {made && <NewLink link={location.origin + made.url} expiresAt={made.expiresAt} />}
      <Failure error={create.error ?? revoke.error ?? shares.error} />
      <h3>Links that work</h3>
      {shares.data?.items.length === 0 && <p className="muted">None.</p>}
      {shares.data?.items.map(({ id, author, createdAt, expiresAt }) => (
        <div key={id} className="row spread">
          <span>
            Made by {author.name} <Time value={createdAt} />, expires <Time value={expiresAt} />
          </span>
          <button type="button" className="button danger" onClick={() => revoke.mutate(id)}>
            Revoke
          </button>
        </div>
      ))}
    </Dialog>
  );
}

function Withheld({ thread: { assets } }: { thread: Thread }): ReactNode {
  const withheld = listed([
    [countIn(assets, "pending"), "media file that awaits approval", "media files that await approval"],
    [countIn(assets, "sanitizing"), "image that is being redacted", "images that are being redacted"],
    [countIn(assets, "rejected"), "rejected media file"],
  ]);
  return withheld && <p className="notice warning">Withheld from links for now: {withheld}.</p>;
}

function NewLink({ link, expiresAt }: { link: string; expiresAt: string }): ReactNode {
  return (
    <div className="notice stack">
      <input
        className="field mono"
        aria-label="Share link"
        readOnly
        value={link}
        onFocus={(event) => event.target.select()}
      />
      <div className="row spread">
        <span role="status">Shown this once. It works until {exactTime(expiresAt)}.</span>
        <CopyButton text={link}>Copy link</CopyButton>
      </div>
    </div>
  );
}
