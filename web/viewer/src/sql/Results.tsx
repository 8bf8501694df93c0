import { Download } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { counted, Empty, Loading, saveFile } from "../ui";
import type { TimedAnswer } from "./answer";
import { csvOf } from "./csv";
import { ResultTable } from "./ResultTable";

const Chart = lazy(() => import("./Chart"));

const VIEWS = ["Table", "Chart"] as const;

type View = (typeof VIEWS)[number];

interface Props {
  answer: TimedAnswer;
  view: View;
  onView: (view: View) => void;
}

export function Results({ answer, view, onView }: Props): ReactNode {
  if (answer.rows.length === 0) {
    return (
      <Empty title="The query gave no rows">
        Only indexed recordings are read. The <code>coverage</code> table says what they did not capture.
      </Empty>
    );
  }
  return (
    <section className="stack" aria-label="Answer">
      <div className="row spread">
        <div className="row" role="group" aria-label="View">
          {VIEWS.map((name) => (
            <button
              key={name}
              type="button"
              className="button"
              aria-pressed={name === view}
              onClick={() => onView(name)}
            >
              {name}
            </button>
          ))}
        </div>
        <div className="row">
          <span role="status" className="muted">
            {counted(answer.rows.length, "row")} in {Math.round(answer.tookMs).toLocaleString("en")} ms
          </span>
          <button type="button" className="button" onClick={() => saveFile("playhead-results.csv", csvOf(answer))}>
            <Download />
            Download CSV
          </button>
        </div>
      </div>
      <Suspense fallback={<Loading />}>
        {view === "Table" ? <ResultTable answer={answer} /> : <Chart answer={answer} />}
      </Suspense>
    </section>
  );
}
