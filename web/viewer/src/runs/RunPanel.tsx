import "./RunPanel.css";
import { isApiError, pathOf, type Run, type Shift } from "@playhead/client";
import { Evidence, formatTime, type Moment } from "@playhead/player";
import type { Recording, RunEvent } from "@playhead/recording";
import { type ReactNode, useMemo } from "react";
import { hasToken } from "../api/client";
import { useOperation } from "../api";
import { Failure } from "../ui";
import { DownloadButton, fileNameOf } from "./Artifacts";
import { Badge, placeOf, rounded, seconds } from "./words";

const ROWS_SHOWN = 500;
const TRIGGERS = { input: "an input", response: "the response from", load: "the page's loading", unknown: "unknown" };

interface Row {
  moment?: Moment;
  text: string;
  detail?: string | null;
  badge?: string;
}

interface Props {
  recording: Recording;
  onShow: (moment: Moment) => void;
}

/** Shows nothing for a recording that is no run. */
export function RunPanel({ recording, onShow }: Props): ReactNode {
  const isRun = useMemo(
    () => recording.events.some(({ type, data }) => type === "run" && (data as RunEvent).kind === "start"),
    [recording],
  );
  const { data, error } = useOperation("runs.get", { runId: recording.id }, { enabled: isRun, gcTime: 0 });
  if (!data) return isApiError(error, "NOT_FOUND") ? null : <Failure error={error} />;
  const { run, assertions, shifts, manifest } = data;
  const checks = assertions.map(({ title, status, observed, atMs, seq }) => ({
    moment: atMs === null || seq === null ? undefined : { atMs, seq },
    text: title,
    detail: observed,
    badge: status ?? "not run",
  }));
  const files = manifest.artifacts.filter(({ kind }) => kind !== "screenshot");
  return (
    <section className="card thread-panel stack" aria-label="Run">
      <div className="row">
        <h2>{run.scenario}</h2>
        <Badge>{run.outcome}</Badge>
        <span className="muted">
          {run.claim ? `The agent claimed ${run.claim}.` : "The agent made no claim."}{" "}
          <Evidence text={run.claimText ?? ""} />
          {run.ending !== "finished" && ` Its end: ${run.ending ?? "not recorded"}. ${run.endingText ?? ""}`}
        </span>
      </div>
      <p className="thread-text">
        <Evidence text={run.goal} />
      </p>
      <Facts run={run} />
      <div className="run-lists">
        <Rows title="Assertions" rows={checks} lack="The scenario has none, so nothing was verified." onShow={onShow} />
        <Rows title="Steps" rows={stepsOf(recording)} lack="The executor reported none." onShow={onShow} />
        <Rows
          title="Layout shifts"
          rows={shifts.map(rowOf)}
          lack={run.cls === "unsupported" ? "This run could not measure them." : "There were none."}
          onShow={onShow}
        />
      </div>
      <div className="row">
        {files.map((artifact) => (
          <DownloadButton key={artifact.id} path={artifact.url} name={fileNameOf(artifact)} />
        ))}
        {!hasToken() && <DownloadButton path={pathOf("recordings.trace", { id: run.id })} name="trace.zip" />}
      </div>
      {manifest.missing.length > 0 && (
        <p className="muted">Missing: {[...new Set(manifest.missing.map(({ kind }) => kind))].join(", ")}.</p>
      )}
    </section>
  );
}

function Facts({ run }: { run: Run }): ReactNode {
  const groups = [
    {
      agent: run.agent.id,
      level: run.level,
      release: run.release,
      fixture: run.fixture,
      locale: run.locale,
      "network profile": run.network,
      CLS: rounded(run.cls, 3),
      "shift in action windows": rounded(run.actionWindowShift, 3),
      "displacement in px": rounded(run.targetDisplacementPx),
      misclicks: rounded(run.misclicks),
    },
    {
      "goal to verification": seconds(run.goalToVerificationMs),
      "whole run": seconds(run.runMs),
      ...Object.fromEntries(
        Object.entries(run.time).map(([part, ms]) => [
          part.replace("toolWait", "tool waits").replace("agent", "agent's own"),
          seconds(ms),
        ]),
      ),
    },
  ];
  return groups.map((facts, index) => (
    <dl key={index} className="run-facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  ));
}

function Rows({
  title,
  rows,
  lack,
  onShow,
}: { title: string; rows: Row[]; lack: string } & Pick<Props, "onShow">): ReactNode {
  return (
    <div>
      <h3>{title}</h3>
      <ol aria-label={title}>
        {rows.slice(0, ROWS_SHOWN).map(({ moment, text, detail, badge }, index) => (
          <li key={index}>
            {moment && (
              <button type="button" className="button quiet mono" onClick={() => onShow(moment)}>
                <span className="visually-hidden">Go to</span> {formatTime(moment.atMs)}
              </button>
            )}
            <div>
              <Evidence text={text} /> <span className="muted">{detail && <Evidence text={detail} />}</span>
            </div>
            {badge && <Badge>{badge}</Badge>}
          </li>
        ))}
      </ol>
      {rows.length === 0 && <p className="muted">{lack}</p>}
      {rows.length > ROWS_SHOWN && <p className="muted">The Run tab above has the rest.</p>}
    </div>
  );
}

function stepsOf({ events }: Recording): Row[] {
  const steps = events.flatMap(({ type, atMs, seq, data }) => {
    const event = data as RunEvent;
    return type === "run" && event.kind === "step" ? { moment: { atMs, seq }, ...event.step } : [];
  });
  return steps.map(({ moment, action, selector, url, pressed, error, status }, index) => ({
    moment,
    text: [`${index + 1}.`, action, selector, url, pressed].filter(Boolean).join(" "),
    detail: error,
    badge: status === "passed" ? undefined : status,
  }));
}

function rowOf({ atMs, seq, value, element, step, before, after, trigger, triggerUrl, countsForCls }: Shift): Row {
  const facts = [
    `From ${placeOf(before)} to ${placeOf(after)}.`,
    step !== null && `Near step ${step + 1}.`,
    `Suspected trigger: ${[TRIGGERS[trigger], triggerUrl].filter(Boolean).join(" ")}.`,
    !countsForCls && "Not in CLS.",
  ];
  return {
    moment: { atMs, seq },
    text: `${rounded(value, 3)} ${element ?? ""}`,
    detail: facts.filter(Boolean).join(" "),
  };
}
