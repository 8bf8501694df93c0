import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSession } from "../api";
import { recall, remember } from "../shell/preferences";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";

type Saved = [name: string, query: string][];

/** They are kept in this browser, for each key or person. */
export function SavedQueries({ text, onOpen }: { text: string; onOpen: (query: string) => void }): ReactNode {
  const place = `queries.v1.${useSession()?.key.id}` as const;
  const read = (): Saved => JSON.parse(recall(place) ?? "[]") as Saved;
  const [saved, setSaved] = useState(read);
  const [name, setName] = useState<string>();
  const [error, setError] = useState<Error>();

  /** Starts from what is stored, since another tab may have changed it. */
  function replace(name: string, query?: string): void {
    const next = read().filter(([other]) => other !== name);
    if (query !== undefined) next.push([name, query]);
    remember(place, JSON.stringify(next.sort(([one], [other]) => one.localeCompare(other))));
    setSaved(read());
  }

  function save(name: string): void {
    replace(name, text);
    const isStored = read().some(([other, query]) => other === name && query === text);
    setError(isStored ? undefined : new Error("This browser has no room for it, or lets the page store nothing."));
    if (isStored) setName(undefined);
  }

  return (
    <>
      <h2>Saved in this browser</h2>
      {saved.map(([name, query]) => (
        <div key={name} className="schema-panel-saved">
          <button type="button" onClick={() => onOpen(query)}>
            {name}
          </button>
          <button type="button" aria-label={`Delete ${name}`} onClick={() => replace(name)}>
            <X />
          </button>
        </div>
      ))}
      <button type="button" className="muted" onClick={() => setName("")}>
        Save this one…
      </button>
      {name !== undefined && (
        <FormDialog
          title="Save the query"
          verb={saved.some(([other]) => other === name.trim()) ? "Replace" : "Save"}
          action={{ isPending: false, error }}
          onSubmit={() => save(name.trim())}
          onClose={() => setName(undefined)}
        >
          <Field label="Name">
            <input
              required
              pattern=".*\S.*"
              data-autofocus
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
