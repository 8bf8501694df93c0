import { type ReactNode, useId } from "react";

export function Failure({ children }: { children: ReactNode }): ReactNode {
  return (
    children && (
      <p className="notice danger" role="alert">
        {children}
      </p>
    )
  );
}

interface LabelledProps {
  label: string;
  hint?: ReactNode;
  children(props: { id: string; className: string; "aria-describedby"?: string }): ReactNode;
}

export function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      {children({ id, className: "field", "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function clockTime(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
