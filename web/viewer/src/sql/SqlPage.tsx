import "./SqlPage.css";
import type { Project } from "@playhead/client";
import { Play, Square } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { CodeEditor, type EditorHandle } from "../editor/CodeEditor";
import { Mistake } from "../editor/Mistake";
import { useProjects } from "../shell/projects";
import { Empty, Loading, useTitle } from "../ui";
import { setParameters, useParameters } from "../ui/address";
import { EXAMPLES } from "./examples";
import { Results } from "./Results";
import { sqlLanguage, useSchema } from "./schema";
import { SchemaPanel } from "./SchemaPanel";
import { useRun } from "./useRun";

const [FIRST_QUERY = ""] = Object.values(EXAMPLES);

export default function SqlPage({ project }: { project: Project }): ReactNode {
  useTitle("SQL");
  const editor = useRef<EditorHandle>(null);
  const schema = useSchema().data;
  const language = useMemo(() => sqlLanguage(schema), [schema]);
  const hasOthers = (useProjects().all?.length ?? 0) > 1;
  const isAcrossProjects = useParameters().get("projects") === "all";
  const { query, outcome, run, cancel } = useRun(isAcrossProjects ? undefined : project.id);
  const [view, setView] = useState<"Table" | "Chart">("Table");

  // Going back or forward in the history replaces what was typed.
  const [typed, setTyped] = useState({ over: query, text: query ?? FIRST_QUERY });
  if (typed.over !== query) setTyped({ over: query, text: query ?? FIRST_QUERY });
  const setText = (text: string): void => setTyped({ over: query, text });
  const submit = (): void => run(typed.text);

  return (
    <>
      <h1>SQL</h1>
      <div className="sql-page">
        <div className="stack">
          <CodeEditor
            ref={editor}
            label="Query"
            value={typed.text}
            language={language}
            onChange={setText}
            onSubmit={submit}
          />
          <div className="row">
            <button type="button" className="button primary" onClick={submit}>
              <Play />
              Run
            </button>
            {outcome.status === "running" && (
              <button type="button" className="button" onClick={cancel}>
                <Square />
                Cancel
              </button>
            )}
            <span className="sql-page-hint muted">Ctrl+Enter or ⌘Enter</span>
            {hasOthers && (
              <label className="check">
                <input
                  type="checkbox"
                  checked={isAcrossProjects}
                  onChange={({ target }) => setParameters({ projects: target.checked ? "all" : "" }, history.state)}
                />
                Across all my projects
              </label>
            )}
          </div>
          {outcome.status === "idle" && (
            <Empty title="Run the query to see its rows">
              A row with <code>recording_id</code> links to its replay, and with <code>at_ms</code> or <code>seq</code>{" "}
              to its moment there.
            </Empty>
          )}
          {outcome.status === "running" && <Loading>Running…</Loading>}
          {outcome.status === "cancelled" && (
            <p role="status" className="notice">
              The query was cancelled.
            </p>
          )}
          {outcome.status === "failed" && <Mistake error={outcome.error} editor={editor} />}
          {outcome.status === "done" && (
            <Results key={outcome.at} answer={outcome.answer} view={view} onView={setView} />
          )}
        </div>
        <SchemaPanel onColumn={(name) => editor.current?.insert(name)} onExample={setText} />
      </div>
    </>
  );
}
