import type { ReactNode } from "react";

/** A form is not sent until it is ticked. */
export function Confirmation({ children }: { children: ReactNode }): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" required />
      {children}
    </label>
  );
}
