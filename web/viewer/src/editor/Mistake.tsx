import { ApiError } from "@playhead/client";
import type { ReactNode, RefObject } from "react";
import { Failure } from "../ui";
import type { EditorHandle } from "./CodeEditor";

/** The server's refusal of an editor's text, with a way to the place that it names. */
export function Mistake({ error, editor }: { error: unknown; editor: RefObject<EditorHandle | null> }): ReactNode {
  const { line, column } = (error instanceof ApiError && error.details) || {};
  if (typeof line !== "number") return <Failure error={error} />;
  const place = { line, column: typeof column === "number" ? column : 1 };
  return (
    <div className="row">
      <Failure error={error} />
      <button type="button" className="button" onClick={() => editor.current?.goTo(place)}>
        Go to line {line}
      </button>
    </div>
  );
}
