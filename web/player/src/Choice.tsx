import type { ReactNode } from "react";
import "./Choice.css";

interface Props<T> {
  label: string;
  options: readonly { value: T; name: string; icon?: ReactNode }[];
  value: T;
  onChange: (value: T) => void;
}

/** A few buttons, of which one is pressed. */
export function Choice<T extends string>({ label, options, value, onChange }: Props<T>): ReactNode {
  return (
    <div className="player-choice" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          className="button quiet"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.icon}
          {option.name}
        </button>
      ))}
    </div>
  );
}
