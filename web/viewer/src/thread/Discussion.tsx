import "./Discussion.css";
import type { Comment, Thread } from "@playhead/client";
import { Evidence } from "@playhead/player";
import type { ReactNode } from "react";
import { call, refresh, useAction, useCan } from "../api";
import { Failure, Time } from "../ui";
import { useDraft } from "../ui/useDraft";
import { newId } from "./ids";

const NO_REPLY = { body: "", idempotencyKey: "" };

export function Discussion({ thread }: { thread: Thread }): ReactNode {
  const mayReply = useCan()("threads.reply");
  // Nobody wrote the opening text of a session's thread.
  const comments = thread.sessionId ? thread.replies : [thread, ...thread.replies];
  return (
    <section className="card thread-panel stack" aria-labelledby="discussion">
      <h2 id="discussion">Discussion</h2>
      {comments.length > 0 ? (
        <ol className="stack">
          {comments.map((comment) => (
            <Said key={comment.id} {...comment} />
          ))}
        </ol>
      ) : (
        <p className="muted">Nobody has commented.{mayReply && " A comment lists this session on Threads."}</p>
      )}
      {mayReply && <Reply threadId={thread.id} />}
    </section>
  );
}

function Said({ author, createdAt, body }: Comment): ReactNode {
  return (
    <li className="discussion-comment">
      <span className="discussion-initial" aria-hidden>
        {[...author.name][0]}
      </span>
      <div>
        <p>
          <strong>{author.name}</strong> <Time value={createdAt} />
        </p>
        <p className="thread-text">
          <Evidence text={body} />
        </p>
      </div>
    </li>
  );
}

function Reply({ threadId }: { threadId: string }): ReactNode {
  // The key stays with the text, so that sending it again after a lost answer adds it once.
  const [draft = NO_REPLY, setDraft] = useDraft<typeof NO_REPLY>(`reply ${threadId}`);
  const write = (body: string): void => setDraft(body ? { body, idempotencyKey: newId() } : undefined);
  const reply = useAction({
    mutationFn: () => call("threads.reply", { threadId, ...draft }),
    onSuccess: () => refresh("threads.get").then(() => write("")),
  });
  const maySend = draft.body.trim() !== "" && !reply.isPending;
  const send = (): void => void (maySend && reply.mutate());

  return (
    <div className="stack">
      <textarea
        className="field discussion-field"
        aria-label="Reply"
        placeholder="Write a reply"
        value={draft.body}
        readOnly={reply.isPending}
        onChange={(event) => write(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send()}
      />
      <Failure error={reply.error} />
      <div className="row spread">
        <span className="muted thread-small">Ctrl+Enter sends. Secrets are redacted, as in a recording.</span>
        <button type="button" className="button primary" aria-disabled={!maySend} onClick={send}>
          Send reply
        </button>
      </div>
    </div>
  );
}
