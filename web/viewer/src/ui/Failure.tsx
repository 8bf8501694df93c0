import type { ReactNode } from "react";
import { messageOf } from "./words";

/** Nothing, if there is no error. */
export function Failure({ error }: { error: unknown }): ReactNode {
  if (error === null || error === undefined) return null;
  return (
    <p role="alert" className="notice danger">
      {messageOf(error)}
    </p>
  );
}
