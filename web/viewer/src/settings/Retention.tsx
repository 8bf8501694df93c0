import "./Retention.css";
import type { Answer, Project } from "@playhead/client";
import { type FormEvent, type ReactNode, useState } from "react";
import { useCan, useOperation, useWrite } from "../api";
import { counted, Failure, listed } from "../ui";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Heading } from "./Heading";
import { UnconfirmedRestore } from "./UnconfirmedRestore";

const PERIODS = [
  { name: "events", label: "Events", hint: "Recordings, diagnostic archives and packets." },
  { name: "media", label: "Media", hint: "Images and videos." },
  { name: "threads", label: "Empty threads", hint: "Threads without evidence, counted from their last change." },
  { name: "raw", label: "Raw uploads", hint: "Sealed copies from before redaction. With 0 they go once sanitized." },
] as const;

type Periods = Record<(typeof PERIODS)[number]["name"], string>;

type Standing = Answer<"retention.get">;

function dueThings({ due }: Standing): string {
  return listed([
    [due.recordings, "recording"],
    [due.assets, "media file"],
    [due.archives, "diagnostic archive"],
    [due.packets, "diagnostic packet"],
    [due.threads, "empty thread"],
    [due.raw, "raw copy", "raw copies"],
  ]);
}

export function Retention({ project }: { project: Project }): ReactNode {
  const standing = useOperation("retention.get", { projectId: project.id });
  return (
    <>
      <Heading of="retention" about="How long this project keeps its evidence, from when the server accepted it." />
      {standing.data?.awaitsConfirmation && <UnconfirmedRestore />}
      <Loaded query={standing}>{(saved) => <PeriodsForm saved={saved} />}</Loaded>
    </>
  );
}

function PeriodsForm({ saved }: { saved: Standing }): ReactNode {
  const canSet = useCan()("retention.set");
  const dryRun = useWrite("retention.set");
  const [edits, setEdits] = useState<Partial<Periods>>({});
  const [isSaved, setSaved] = useState(false);
  const isChanged = PERIODS.some(({ name }) => (edits[name] ?? saved[name]) !== saved[name]);
  const due = dueThings(saved);

  function review(event: FormEvent): void {
    event.preventDefault();
    const periods = Object.entries(edits).map(([name, period]) => [name, period.trim()]);
    if (isChanged) dryRun.mutate({ projectId: saved.projectId, ...Object.fromEntries(periods), dryRun: true });
  }

  function finish(): void {
    dryRun.reset();
    setEdits({});
    setSaved(true);
  }

  return (
    <>
      <form className="settings-card card stack" onSubmit={review}>
        <div className="retention-periods">
          {PERIODS.map(({ name, label, hint }) => (
            <Field key={name} label={label} hint={hint}>
              <input
                required
                readOnly={!canSet}
                value={edits[name] ?? saved[name]}
                onChange={({ target }) => setEdits({ ...edits, [name]: target.value })}
              />
            </Field>
          ))}
        </div>
        <Failure error={dryRun.error} />
        {canSet && (
          <div className="row">
            <button className="button primary" aria-disabled={!isChanged}>
              Review changes
            </button>
            <span role="status" className="muted">
              {isSaved && !isChanged ? "Saved." : "Write a period as 12h, 30d, 8w, 1y or forever."}
            </span>
          </div>
        )}
      </form>
      {due && <p className="notice warning">Past their period, and erased at the next sweep: {due}.</p>}
      <Held standing={saved} />
      {dryRun.data && <Review saved={saved} planned={dryRun.data} onSaved={finish} onClose={dryRun.reset} />}
    </>
  );
}

function Held({ standing: { due } }: { standing: Standing }): ReactNode {
  return due.held > 0 && <p className="notice">Kept past the period by a legal hold: {counted(due.held, "item")}.</p>;
}

interface ReviewProps {
  saved: Standing;
  planned: Standing;
  onSaved: () => void;
  onClose: () => void;
}

function Review({ saved, planned, onSaved, onClose }: ReviewProps): ReactNode {
  const save = useWrite("retention.set", "retention.get");
  const { projectId, raw, events, media, threads } = planned;
  const submit = (): void => save.mutate({ projectId, raw, events, media, threads }, { onSuccess: onSaved });
  const due = dueThings(planned);
  return (
    <FormDialog
      title="Save these periods?"
      verb="Save periods"
      destroys={due !== ""}
      action={save}
      onSubmit={submit}
      onClose={onClose}
    >
      <div>
        {PERIODS.map(({ name, label }) => (
          <p key={name}>
            {label}: <strong>{planned[name]}</strong>
            {planned[name] !== saved[name] && <span className="muted"> (was {saved[name]})</span>}
          </p>
        ))}
      </div>
      {due ? (
        <p className="notice danger">Hidden at once, and erased for good at the next sweep: {due}.</p>
      ) : (
        <p className="notice">Nothing that is stored would be due now.</p>
      )}
      <Held standing={planned} />
    </FormDialog>
  );
}
