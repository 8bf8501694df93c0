import { type CountedHold, type Hold, isApiError, type Project } from "@playhead/client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan, useCreate, useOperation, useWrite } from "../api";
import { Empty, listed, Time } from "../ui";
import { Confirmation } from "../ui/Confirmation";
import { Field, Options } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Clipped, Table } from "../ui/Table";
import { Heading } from "./Heading";
import { Target } from "./Target";

const SCOPES = { project: "The whole project", thread: "A thread", recording: "A recording", subject: "A subject" };
const ID_LABELS: Record<string, string> = { thread: "Thread ID", recording: "Recording ID", subject: "Subject ID" };

function heldThings({ covers }: CountedHold): string {
  return listed([
    [covers.threads, "thread"],
    [covers.recordings, "recording"],
    [covers.assets, "media file"],
    [covers.archives, "diagnostic archive"],
  ]);
}

export function Holds({ project }: { project: Project }): ReactNode {
  const can = useCan();
  const holds = useOperation("holds.list", { projectId: project.id });
  const [isPlacing, setPlacing] = useState(false);
  const [releasing, setReleasing] = useState<Hold>();
  const release = (hold: CountedHold): ReactNode =>
    can("holds.release") && (
      <button type="button" className="button quiet danger" onClick={() => setReleasing(hold)}>
        Release<span className="visually-hidden"> {hold.reason}</span>
      </button>
    );
  return (
    <>
      <Heading of="holds" about="What is held does not expire, and cannot be erased.">
        {can("holds.create") && (
          <button type="button" className="button primary" onClick={() => setPlacing(true)}>
            <Plus />
            Place a hold
          </button>
        )}
      </Heading>
      <Loaded query={holds}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="Nothing is held" />
          ) : (
            <Table
              label="Holds"
              rows={items}
              columns={[
                { title: "Reason", kind: "wide", cell: (hold) => hold.reason },
                { title: "Covers", cell: (hold) => <Reach hold={hold} /> },
                { title: "Placed by", cell: (hold) => <Clipped>{hold.author?.name ?? "not known"}</Clipped> },
                { title: "Placed", cell: (hold) => <Time value={hold.createdAt} /> },
                { title: "Actions", kind: "action", cell: release },
              ]}
            />
          )
        }
      </Loaded>
      {isPlacing && <Place project={project} onClose={() => setPlacing(false)} />}
      {releasing && <Release hold={releasing} onClose={() => setReleasing(undefined)} />}
    </>
  );
}

function Reach({ hold }: { hold: CountedHold }): ReactNode {
  const things = heldThings(hold);
  return (
    <>
      <Target kind={hold.scope} id={hold.target} />
      <div className="muted">{things || <span className="badge warning">Nothing at present</span>}</div>
    </>
  );
}

/** The first submit is a dry run. A change of the target asks for another. */
function Place({ project, onClose }: { project: Project; onClose: () => void }): ReactNode {
  const dryRun = useWrite("holds.create");
  const [reason, setReason] = useState("");
  const [scope, setScope] = useState("project");
  const [id, setId] = useState("");
  const place = useCreate("holds.create", {
    list: "holds.list",
    input: { projectId: project.id },
    isSame: (other) => other.scope === scope && other.target === dryRun.data?.target,
    ifDone: "The first try placed this hold. It is in the list.",
  });
  const idLabel = ID_LABELS[scope];
  const hold = { projectId: project.id, reason, ...(idLabel && { [`${scope}Id`]: id.trim() }) };
  const things = dryRun.data && heldThings(dryRun.data);

  function check(): void {
    place.reset();
    dryRun.mutate({ ...hold, dryRun: true });
  }

  function submit(): void {
    // What the dry run found may have been erased since.
    const onError = (error: Error): void => void (isApiError(error, "COVERS_NOTHING") && check());
    place.mutate({ ...hold, confirmEmpty: things === "" }, { onSuccess: onClose, onError });
  }

  function aim(scope: string, id: string): void {
    setScope(scope);
    setId(id);
    dryRun.reset();
  }

  return (
    <FormDialog
      title="Place a legal hold"
      verb={dryRun.data ? "Place hold" : "Check what it covers"}
      action={dryRun.data ? place : dryRun}
      onSubmit={dryRun.data ? submit : check}
      onClose={onClose}
    >
      <Field label="Reason" hint="Such as a case number.">
        <input required data-autofocus value={reason} onChange={({ target }) => setReason(target.value)} />
      </Field>
      <Field label="Covers">
        <select value={scope} onChange={({ target }) => aim(target.value, id)}>
          <Options of={SCOPES} />
        </select>
      </Field>
      {idLabel && (
        <Field
          label={idLabel}
          hint={scope === "subject" ? "Spelled as it was at upload." : "The last part of its address."}
        >
          <input required autoComplete="off" value={id} onChange={({ target }) => aim(scope, target.value)} />
        </Field>
      )}
      {things && (
        <p role="status" className="notice">
          It covers {things} now, and what is added to its target later.
        </p>
      )}
      {things === "" && (
        <>
          <p role="status" className="notice warning">
            It covers nothing now. {idLabel ? "Check the ID and the project." : "Check the project."}
          </p>
          <Confirmation>Place it all the same, for evidence that comes later</Confirmation>
        </>
      )}
    </FormDialog>
  );
}

function Release({ hold, onClose }: { hold: Hold; onClose: () => void }): ReactNode {
  const release = useWrite("holds.release", "holds.list");
  const submit = (): void => release.mutate({ holdId: hold.id }, { onSuccess: onClose });
  return (
    <FormDialog
      title="Release this hold?"
      verb="Release hold"
      destroys
      action={release}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        <strong>{hold.reason}</strong> covers <Target kind={hold.scope} id={hold.target} />.
      </p>
      <p>Whatever it keeps past its period is hidden at once, and erased at the next sweep.</p>
    </FormDialog>
  );
}
