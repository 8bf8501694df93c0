import type { Project, Run } from "@playhead/client";
import { keepPreviousData, useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call, useCan, useOperation } from "../api";
import { Headline, PAGE_SIZE } from "../lists/ListPage";
import { counted, Empty, Failure, SaveButton, saveFile, Time, useTitle } from "../ui";
import { replaceParameters, useParameters } from "../ui/address";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { Table } from "../ui/Table";
import { Badge, rounded, seconds } from "./words";

export function RunsPage({ project }: { project: Project }): ReactNode {
  useTitle("Runs");
  const parameters = useParameters();
  const chosen = parameters.get("runs")?.split(",") ?? [];
  const setChosen = (ids: string[]): void => replaceParameters({ runs: ids.join(",") });
  const place = { projectId: project.id, after: parameters.get("after"), limit: PAGE_SIZE };
  const list = useOperation("runs.list", place, {
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: true,
  });
  const choice = ({ id, scenario }: Run): ReactNode => (
    <input
      type="checkbox"
      aria-label={`Compare ${scenario}, ${id}`}
      checked={chosen.includes(id)}
      onChange={({ target }) => setChosen(target.checked ? [...chosen, id] : chosen.filter((it) => it !== id))}
    />
  );
  return (
    <>
      <h1>Runs</h1>
      <Loaded query={list}>
        {({ items, nextAfter }) =>
          items.length === 0 ? (
            <Empty title="No runs here">
              <code>playhead-agent run SCENARIO</code> has an agent try a goal, and verifies the outcome.
            </Empty>
          ) : (
            <div className="stack">
              <Table
                label="Runs"
                rows={items}
                columns={[
                  { title: "Compare", kind: "action", cell: choice },
                  {
                    title: "Scenario",
                    kind: "wide",
                    cell: (run) => (
                      <Headline href={`/recordings/${run.id}`} title={run.scenario}>
                        {run.agent.id} · {run.release} · {run.fixture}
                      </Headline>
                    ),
                  },
                  { title: "Outcome", cell: (run) => <Badge>{run.outcome}</Badge> },
                  { title: "Agent's claim", cell: (run) => run.claim ?? "none" },
                  { title: "To verification", kind: "number", cell: (run) => seconds(run.goalToVerificationMs) },
                  { title: "CLS", kind: "number", cell: (run) => rounded(run.cls, 3) },
                  { title: "Misclicks", kind: "number", cell: (run) => rounded(run.misclicks) },
                  { title: "Started", cell: (run) => <Time value={run.startedAt} /> },
                  { title: "Received", cell: (run) => <Time value={run.createdAt} /> },
                ]}
              />
              <Pager next={nextAfter} isBusy={list.isPlaceholderData}>
                {counted(items.length, "run")}. Tick some to compare them.
              </Pager>
            </div>
          )
        }
      </Loaded>
      {chosen.length > 0 && <Comparison runIds={chosen} />}
    </>
  );
}

function Comparison({ runIds }: { runIds: string[] }): ReactNode {
  const comparison = useOperation("runs.compare", { runIds });
  const mayReport = useCan()("runs.report");
  const report = useMutation({
    async mutationFn() {
      const { html } = await call("runs.report", { runIds, baseUrl: location.origin });
      saveFile("playhead-report.html", new Blob([html], { type: "text/html" }));
    },
  });
  return (
    <section className="stack" aria-labelledby="comparison">
      <div className="row spread">
        <h2 id="comparison">Comparison</h2>
        {mayReport && comparison.data && <SaveButton saving={report}>Download report</SaveButton>}
      </div>
      <Failure error={report.error} />
      <Loaded query={comparison}>
        {({ agents }) => (
          <Table
            label="Agents"
            rows={agents.map((standing, id) => ({ id, ...standing }))}
            columns={[
              { title: "Agent", kind: "wide", cell: (it) => it.agent },
              { title: "Verdict", cell: (it) => <Badge>{it.verdict}</Badge> },
              { title: "Passed", kind: "number", cell: (it) => `${it.passed} of ${it.runIds.length}` },
              { title: "Median", kind: "number", cell: (it) => seconds(it.medianMs) },
              {
                title: "Median of passed",
                kind: "number",
                cell: (it) => (it.medianPassedMs === null ? "none passed" : seconds(it.medianPassedMs)),
              },
            ]}
          />
        )}
      </Loaded>
    </section>
  );
}
