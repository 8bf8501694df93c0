import type { Project } from "@playhead/client";
import type { FormEvent, ReactNode } from "react";
import { useWrite } from "../api";
import { Failure } from "../ui";
import { Field } from "../ui/Field";
import { useDraft } from "../ui/useDraft";
import { Heading } from "./Heading";

export function Tracing({ project }: { project: Project }): ReactNode {
  const save = useWrite("projects.update", "projects.list");
  const [typed, setTyped] = useDraft<string>(`trace link ${project.id}`);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (typed === undefined) return;
    save.mutate({ projectId: project.id, traceLink: typed.trim() }, { onSuccess: () => setTyped(undefined) });
  }

  const saved = project.traceLink ? "Saved. Requests link to their traces." : "Requests have no link.";
  return (
    <>
      <Heading
        of="tracing"
        about="A request's details in the player can link to the same request in your tracing tool."
      />
      <form className="settings-card card stack" onSubmit={submit}>
        <Field
          label="Link template"
          hint={
            <>
              <code>{"{traceId}"}</code> stands for the request's trace, and <code>{"{requestId}"}</code> for the id
              that your server gave it. Leave it empty for no link.
            </>
          }
        >
          <input
            inputMode="url"
            placeholder="https://traces.example/trace/{traceId}"
            value={typed ?? project.traceLink ?? ""}
            readOnly={save.isPending}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <Failure error={save.error} />
        <div className="row">
          <button className="button primary" aria-disabled={typed === undefined || save.isPending}>
            Save link
          </button>
          <span role="status" className="muted">
            {typed === undefined ? saved : "Not saved yet."}
          </span>
        </div>
      </form>
    </>
  );
}
