import { Pause, Play, Square } from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "../messages";
import { useAction, worker } from "./hooks";
import { clockTime, plural } from "./parts";
import "./Running.css";

const PHASES: Record<Status["phase"], string> = { recording: "Recording", paused: "Paused", away: "Suspended" };

interface Props {
  status: Status;
  refresh(): Promise<void>;
  children?: ReactNode;
}

export function Running({ status, refresh, children }: Props): ReactNode {
  const { phase, counts, video } = status;
  const action = useAction();
  const isPaused = phase === "paused";
  const problems = action.error ? [action.error] : status.problems;
  const healthy = `${video ? "Video and session are" : "The session is"} being captured. Right-click to comment.`;
  const health = problems.join(" ") || (isPaused ? "Nothing is captured until you resume." : healthy);
  const tally = [
    plural(counts.actions, "action"),
    plural(counts.messages, "log"),
    plural(counts.requests, "request"),
    plural(counts.failures, "failure"),
    ...(counts.comments > 0 ? [plural(counts.comments, "comment")] : []),
  ];
  return (
    <div className="running">
      <div className="row">
        <span className="running-dot" data-phase={phase} />
        <h1 className="visually-hidden">{PHASES[phase]}</h1>
        <p className="grow line" role="timer" aria-label="Elapsed time">
          <strong>{clockTime(status.elapsedMs)}</strong>{" "}
          <span className="muted">{phase === "recording" ? `/ ${clockTime(status.maxMs)}` : PHASES[phase]}</span>
        </p>
        <button
          type="button"
          className="button"
          onClick={() => action.run(() => (isPaused ? worker.resume() : worker.pause()).then(refresh))}
        >
          {isPaused ? <Play /> : <Pause />}
          {isPaused ? "Resume" : "Pause"}
        </button>
        <button type="button" className="button primary" onClick={() => action.run(() => worker.stop())}>
          <Square fill="currentColor" />
          Stop & review
        </button>
        {children}
      </div>
      <p className="hint running-text" aria-label="Counts" role="group">
        {tally.join(" · ")}
      </p>
      <p className="running-health running-text" role="status" title={health} data-has-problem={problems[0] && ""}>
        {health}
      </p>
    </div>
  );
}
