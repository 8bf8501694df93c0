import { type Answer, isApiError, type Project } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { refresh, useOperation, useWrite } from "../api";
import { counted, Dialog, listed } from "../ui";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Target } from "./Target";

const POLL_MS = 1000;

/** Of the version that was applied last. */
type Progress = Answer<"policies.progress">;

interface Props {
  project: Project;
  version: number;
}

export function PolicyApply({ project, version, isUnsaved }: Props & { isUnsaved: boolean }): ReactNode {
  // The version that the button named, whatever is current by the time of the answer.
  const [asked, setAsked] = useState<number>();
  const close = (): void => setAsked(undefined);
  const progress = useOperation(
    "policies.progress",
    { projectId: project.id },
    { refetchInterval: ({ state }) => state.data?.done === false && POLL_MS },
  );
  return (
    <section className="settings-card card stack" aria-label="Stored evidence">
      <div className="settings-heading">
        <div>
          <h3>Stored evidence</h3>
          <p className="muted">A new version holds for new uploads. Apply it to redact what is stored again.</p>
        </div>
        <button type="button" className="button" onClick={() => setAsked(version)}>
          Apply version {version}
        </button>
      </div>
      <Loaded query={progress}>{(data) => <Standing progress={data} />}</Loaded>
      {asked !== undefined &&
        (isUnsaved ? (
          <NotApplied version={asked} onClose={close}>
            Your changes are not saved, and version {asked} lacks them. Save or discard them first.
          </NotApplied>
        ) : (
          <Confirm project={project} version={asked} onClose={close} />
        ))}
    </section>
  );
}

function Standing({ progress }: { progress: Progress }): ReactNode {
  const { version, done, recordings, recordingsLeft, threadsLeft, filesLeft, failed, recordingsOutdated } = progress;
  if (!done) {
    const left = listed([
      [recordingsLeft, "recording"],
      [threadsLeft, "thread"],
      [filesLeft, "file"],
    ]);
    return (
      <div role="status" className="row">
        <progress aria-label="Recordings done" max={Math.max(recordings, 1)} value={recordings - recordingsLeft} />
        Applying version {version}: {left ? `${left} to go` : "finishing"}.
      </div>
    );
  }
  if (failed.length > 0) {
    return (
      <div role="alert" className="notice danger">
        These could not be redacted with version {version}, and are as they were. The server's log says why.
        {failed.map((id) => (
          <div key={id}>
            <Target kind="recording" id={id} />
          </div>
        ))}
      </div>
    );
  }
  if (recordingsOutdated > 0) {
    return (
      <p role="status" className="notice warning">
        This version of Playhead finds more than the one that redacted {counted(recordingsOutdated, "recording")}. Apply
        the policy to bring them up to date.
      </p>
    );
  }
  return (
    version > 0 && (
      <p role="status" className="notice success">
        Version {version} was applied, and holds for {counted(recordings, "recording")}.
      </p>
    )
  );
}

function Confirm({ project, version, onClose }: Props & { onClose: () => void }): ReactNode {
  const apply = useWrite("policies.apply", "policies.progress");
  const submit = (): void =>
    apply.mutate(
      { projectId: project.id, version },
      { onSuccess: onClose, onError: () => void refresh("policies.get") },
    );
  if (isApiError(apply.error, "CONFLICT")) {
    return (
      <NotApplied version={version} onClose={onClose}>
        Version {String(apply.error.details?.currentVersion)} has been saved since. Read it before you apply it.
      </NotApplied>
    );
  }
  return (
    <FormDialog
      title={`Apply version ${version}?`}
      verb="Apply"
      destroys
      action={apply}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        What it finds is removed from every recording, thread and archive of <strong>{project.name}</strong>. A looser
        policy brings nothing back.
      </p>
    </FormDialog>
  );
}

function NotApplied({
  version,
  onClose,
  children,
}: {
  version: number;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <Dialog title={`Version ${version} was not applied`} onClose={onClose}>
      <p role="alert" className="notice warning">
        {children}
      </p>
      <div className="row end">
        <button type="button" className="button primary" data-autofocus onClick={onClose}>
          Back to the policy
        </button>
      </div>
    </Dialog>
  );
}
