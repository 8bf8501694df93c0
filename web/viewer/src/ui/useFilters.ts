import { type ChangeEvent, type FormEvent, useState } from "react";
import { setParameters, useParameters } from "./address";

interface Bound<Element> {
  value: string;
  onChange(event: ChangeEvent<Element>): void;
}

export interface Filters<Name extends string> {
  /** As in the address; empty where there is none. */
  applied: Record<Name, string>;
  isActive: boolean;
  /** For a field that applies when its form is sent. */
  text(name: Name): Bound<HTMLInputElement>;
  /** For a select, which applies at once. */
  choice(name: Name): Bound<HTMLSelectElement>;
  apply(changes?: Partial<Record<Name, string>>): void;
  submit(event: FormEvent): void;
  clear(): void;
}

export function useFilters<Name extends string>(names: readonly Name[]): Filters<Name> {
  const parameters = useParameters();
  const each = (value: (name: Name) => string): Record<Name, string> =>
    Object.fromEntries(names.map((name) => [name, value(name)])) as Record<Name, string>;
  const applied = each((name) => parameters.get(name)?.trim() ?? "");

  // What was typed belongs to one address, so that going back shows the filters of that time.
  const [typed, setTyped] = useState<{ at: URLSearchParams; values: Record<Name, string> }>();
  const shown = typed?.at === parameters ? typed.values : applied;

  function apply(changes: Partial<Record<Name, string>> = {}): void {
    setTyped(undefined);
    setParameters({ ...each((name) => (changes[name] ?? shown[name]).trim()), after: "" });
  }

  return {
    applied,
    isActive: names.some((name) => applied[name]),
    text: (name) => ({
      value: shown[name],
      onChange: ({ target }) => setTyped({ at: parameters, values: { ...shown, [name]: target.value } }),
    }),
    choice: (name) => ({ value: shown[name], onChange: ({ target }) => apply({ ...shown, [name]: target.value }) }),
    apply,
    submit(event) {
      event.preventDefault();
      apply();
    },
    clear: () => apply(each(() => "")),
  };
}

/** A `datetime-local` value as ISO 8601. What is no time goes on as it is, for the server to refuse. */
export function instant(local: string): string | undefined {
  return local ? (new Date(local).toJSON() ?? local) : undefined;
}
