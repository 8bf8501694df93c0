import { type ChangeEvent, type FormEvent, useState } from "react";
import { setParameters, useParameters } from "./address";
import { standInFor, subjectBehind } from "./subjects";

/** The filter whose value is kept out of the address. */
const SUBJECT = "subject";

interface Bound<Element> {
  value: string;
  autoComplete?: "off";
  onChange(event: ChangeEvent<Element>): void;
}

export interface Filters<Name extends string> {
  /** As in the address; empty where there is none. */
  applied: Record<Name, string>;
  isActive: boolean;
  /** The address stands for a subject whom this page does not know, as after a reload. */
  hasLostSubject: boolean;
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
  const inAddress = (name: Name): string => parameters.get(name)?.trim() ?? "";
  const applied = each((name) => (name === SUBJECT ? (subjectBehind(inAddress(name)) ?? "") : inAddress(name)));

  // What was typed belongs to one address, so that going back shows the filters of that time.
  const [typed, setTyped] = useState<{ at: URLSearchParams; values: Record<Name, string> }>();
  const shown = typed?.at === parameters ? typed.values : applied;

  function apply(changes: Partial<Record<Name, string>> = {}): void {
    setTyped(undefined);
    const values = each((name) => {
      const value = (changes[name] ?? shown[name]).trim();
      return name === SUBJECT && value ? standInFor(value) : value;
    });
    setParameters({ ...values, after: "" });
  }

  return {
    applied,
    isActive: names.some(inAddress),
    hasLostSubject: names.some((name) => inAddress(name) && !applied[name]),
    text: (name) => ({
      value: shown[name],
      autoComplete: name === SUBJECT ? "off" : undefined,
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
