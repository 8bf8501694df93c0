import type { Project } from "@playhead/client";
import { type FormEvent, type ReactNode, useState } from "react";
import { useCan, useWrite } from "../api";
import { Failure } from "../ui";
import { Field } from "../ui/Field";

export function Origins({ project }: { project: Project }): ReactNode {
  const maySet = useCan()("projects.update");
  const save = useWrite("projects.update", "projects.list");
  const saved = project.captureMode === "any" ? [] : project.origins;
  const [typed, setTyped] = useState<string>();

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (typed === undefined || save.isPending) return;
    const origins = typed.split(/[\s,]+/).filter(Boolean);
    save.mutate({ projectId: project.id, origins }, { onSuccess: () => setTyped(undefined) });
  }

  return (
    <form className="stack" onSubmit={submit}>
      <Field label="Allowed origins" hint="Separate them with commas. With none, the project records any site.">
        <input
          readOnly={!maySet}
          placeholder={maySet ? "https://shop.example, https://www.shop.example" : undefined}
          value={typed ?? saved.join(", ")}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <Failure error={save.error} />
      <div className="row">
        {maySet && (
          <button className="button" aria-disabled={typed === undefined}>
            Save origins
          </button>
        )}
        <span role="status" className="muted recorder-hint">
          {saved.length > 0 ? `Only ${saved.join(", ")} may send now.` : "Any site that has the key may send now."}
        </span>
      </div>
    </form>
  );
}
