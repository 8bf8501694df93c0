import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Hold, type Items, type Project, useCan, useOperation, useWrite } from "../api";
import { Empty, Time } from "../ui";
import { Field, Options } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Clipped, Table } from "../ui/Table";
import { Heading } from "./Heading";
import { Target } from "./Target";

const SCOPES = { project: "The whole project", thread: "A thread", recording: "A recording", subject: "A subject" };
const ID_LABELS: Record<string, string> = { thread: "Thread ID", recording: "Recording ID", subject: "Subject ID" };

export function Holds({ project }: { project: Project }): ReactNode {
  const can = useCan();
  const holds = useOperation<Items<Hold>>("holds.list", { projectId: project.id });
  const [isPlacing, setPlacing] = useState(false);
  const [releasing, setReleasing] = useState<Hold>();
  const release = (hold: Hold): ReactNode =>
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
                { title: "Covers", cell: (hold) => <Target kind={hold.scope} id={hold.target} /> },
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

function Place({ project, onClose }: { project: Project; onClose: () => void }): ReactNode {
  const place = useWrite("holds.create", "holds.list");
  const [reason, setReason] = useState("");
  const [scope, setScope] = useState("project");
  const [id, setId] = useState("");
  const idLabel = ID_LABELS[scope];
  const target = idLabel && { [`${scope}Id`]: id.trim() };
  const submit = (): void => place.mutate({ projectId: project.id, reason, ...target }, { onSuccess: onClose });
  return (
    <FormDialog title="Place a legal hold" verb="Place hold" action={place} onSubmit={submit} onClose={onClose}>
      <Field label="Reason" hint="Such as a case number.">
        <input required data-autofocus value={reason} onChange={({ target }) => setReason(target.value)} />
      </Field>
      <Field label="Covers">
        <select value={scope} onChange={({ target }) => setScope(target.value)}>
          <Options of={SCOPES} />
        </select>
      </Field>
      {idLabel && (
        <Field
          label={idLabel}
          hint={scope === "subject" ? "Spelled as it was at upload." : "The last part of its address."}
        >
          <input required value={id} onChange={({ target }) => setId(target.value)} />
        </Field>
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
