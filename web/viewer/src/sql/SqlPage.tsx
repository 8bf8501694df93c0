import "./SqlPage.css";
import type { Project } from "@playhead/client";
import { Play, Square } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { CodeEditor, type EditorHandle } from "../editor/CodeEditor";
import { Mistake } from "../editor/Mistake";
import { useProjects } from "../shell/projects";
import { Empty, Loading, useTitle } from "../ui";
import { replaceParameters, setParameters, useParameters } from "../ui/address";
import { useDraft } from "../ui/useDraft";
import { EXAMPLES } from "./examples";
import { Results } from "./Results";
import { SavedQueries } from "./SavedQueries";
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
  const parameters = useParameters();
  const isAcrossProjects = parameters.get("projects") === "all";
  const { query, outcome, run, cancel } = useRun(isAcrossProjects ? undefined : project.id);
  const view = parameters.get("view") === "chart" ? "Chart" : "Table";
  const setView = (next: string): void => replaceParameters({ view: next === "Chart" ? "chart" : "" });

  // The address of another query shows that query. One without a query shows what was typed last.
  const [typed, setTyped] = useDraft<{ over?: string; text: string }>("query");
  const text = typed && (query === undefined || query === typed.over) ? typed.text : (query ?? FIRST_QUERY);
  const setText = (text: string): void => setTyped({ over: query, text });
  function submit(): void {
    setTyped({ over: text, text });
    run(text);
  }

  return (
    <>
      <h1>SQL</h1>
      <div className="sql-page">
        <div className="stack">
          <CodeEditor
            ref={editor}
            label="Query"
            value={text}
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
        <SchemaPanel onColumn={(name) => editor.current?.insert(name)} onExample={setText}>
          <SavedQueries text={text} onOpen={setText} />
        </SchemaPanel>
      </div>
    </>
  );
}
