import { originOf } from "@playhead/capture";
import { Send } from "lucide-react";
import { type ChangeEvent, type ReactNode, type SubmitEvent, useState } from "react";
import { Api } from "../send/api";
import { type Parcel, send } from "../send/send";
import { isSetUp, loadSettings } from "../settings";
import { deleteCapture } from "../storage/captures";
import type { Ticked } from "../storage/database";
import { useAction, useSettings } from "../ui/hooks";
import { Failure, Labelled } from "../ui/parts";
import { Ticks } from "./Ticks";
import type { DraftState } from "./useDraft";
import { withoutTypedSecrets } from "./words";

/** The server's limit. */
const MAX_BODY_CHARS = 12_000;

interface Props extends DraftState {
  /** Absent while the video is being edited. */
  parcel: Omit<Parcel, "draft"> | undefined;
  /** The kinds of pictures that there are to send. */
  pictures: (keyof Ticked)[];
  onBusy(isBusy: boolean): void;
  onSent(threadUrl: string): void;
}

export function SendForm({ draft, change, unsaved, parcel, pictures, onBusy, onSent }: Props): ReactNode {
  const { destination, sending } = draft;
  const settings = useSettings()?.settings;
  const action = useAction();
  const [progress, setProgress] = useState({ step: "", done: 0 });
  const threadUrl = (id: string): string => `${originOf(destination.server)}/threads/${encodeURIComponent(id)}`;
  const isLocked = action.isBusy || sending !== undefined;
  const hasMoved =
    settings &&
    isSetUp(settings) &&
    (settings.server !== destination.server || settings.project !== destination.project);

  const deliver = async (ready: Omit<Parcel, "draft">): Promise<void> => {
    const { server, key } = (await loadSettings()).settings;
    // A key goes to no server but its own.
    if (originOf(server) !== originOf(destination.server)) {
      throw new Error(`This capture is for ${destination.server}, and the options now name ${server || "no server"}.`);
    }
    // Stored, since a retry must send the same text, and Chrome forgets the masked values when it closes.
    const body = sending ? draft.body : await withoutTypedSecrets(ready.evidence.recording.id, draft.body);
    await change({ body });
    const threadId = await send(
      new Api(server, key),
      { ...ready, draft: { ...draft, body } },
      { onStep: (step, done) => setProgress({ step, done }), onSending: (now) => change({ sending: now }) },
    );
    await deleteCapture(ready.evidence.recording.id);
    onSent(threadUrl(threadId));
  };
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (!parcel || action.isBusy) return;
    onBusy(true);
    await action.run(() => deliver(parcel));
    onBusy(false);
  };
  const bound = (name: "body" | "subjectId" | "tags"): object => ({
    value: draft[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => change({ [name]: target.value }),
  });

  return (
    <form className="card stack" aria-label="Send" onSubmit={submit}>
      <h2>Send</h2>
      <Labelled label="What went wrong?">
        {(props) => (
          <textarea {...props} {...bound("body")} required rows={4} maxLength={MAX_BODY_CHARS} disabled={isLocked} />
        )}
      </Labelled>
      <div className="review-pair">
        <Labelled label="Subject id" hint="Whose data this is, so that it can be erased for them.">
          {(props) => <input {...props} {...bound("subjectId")} autoComplete="off" disabled={isLocked} />}
        </Labelled>
        <Labelled label="Tags" hint="Such as release=4.2, env=staging">
          {(props) => <input {...props} {...bound("tags")} disabled={action.isBusy} />}
        </Labelled>
      </div>
      <Ticks kinds={pictures} ticked={draft} disabled={isLocked || !parcel} onChange={change} />
      {unsaved && (
        <p className="notice warning">Your changes are only in this tab, since {unsaved}. You can still send.</p>
      )}
      <Failure>{action.error && `${action.error} The capture is kept on this computer.`}</Failure>
      {sending?.threadId && !action.isBusy && (
        <p className="notice warning">
          <a href={threadUrl(sending.threadId)} target="_blank">
            Draft (pending)
          </a>
          : the video, the timeline or the images may not have reached it. A retry sends what is missing.
        </p>
      )}
      <div className="row">
        <button type="submit" className="button primary" disabled={!parcel} aria-disabled={action.isBusy || !parcel}>
          <Send />
          {sending && !action.isBusy ? "Retry" : "Send"}
        </button>
        <p className="hint grow" role="status">
          {action.isBusy
            ? `${progress.step}…`
            : parcel
              ? `To the project ${destination.project} at ${destination.server}`
              : "Finish editing the video first."}
        </p>
        {action.isBusy && <progress aria-label="Sending" value={progress.done || undefined} />}
        {hasMoved && !isLocked && (
          <button
            type="button"
            className="button"
            onClick={() => change({ destination: { server: settings.server, project: settings.project } })}
          >
            Use {settings.project} at {settings.server} instead
          </button>
        )}
      </div>
    </form>
  );
}
