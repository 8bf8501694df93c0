import "./Field.css";
import { cloneElement, type HTMLAttributes, type ReactElement, type ReactNode, useId } from "react";

interface Props {
  label: string;
  hint?: ReactNode;
  children: ReactElement<HTMLAttributes<HTMLElement>>;
}

/** Gives a control its label, its hint and its look. */
export function Field({ label, hint, children }: Props): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, className: "field", "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="muted">
          {hint}
        </p>
      )}
    </div>
  );
}

/** The options of a select: each value with its name. Only a list keeps the order of values that are numbers. */
export function Options({ of }: { of: Record<string, string> | [value: string, name: string][] }): ReactNode {
  return (Array.isArray(of) ? of : Object.entries(of)).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));
}
