// The data of `run` events, as docs/agent-runs.md gives it.

export type Status = "passed" | "failed" | "unsupported";
export type Ending = "finished" | "crashed" | "timedOut" | "interrupted";
export type TimeUse =
  "startup" | "navigation" | "network" | "settling" | "toolWait" | "approval" | "retry" | "intervention";

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export interface Plan {
  scenario: {
    name: string;
    goal: string;
    url: string;
    fixture: string;
    release: string;
    locale: string;
    viewport: { width: number; height: number };
    network: string;
    criticality: "standard" | "critical";
    masks: string[];
    assertions: { title?: string }[];
  };
  agent: { id: string; executor: "flow" | "command" | "trace" | "other" };
  capture: string[];
}

export interface RunStep {
  action: string;
  durationMs: number;
  status: Status;
  selector?: string;
  url?: string;
  pressed?: string;
  error?: string;
  perceivedAtMs?: number;
  perceived?: Rect;
  acted?: Rect;
  point?: Point;
}

export type RunEvent =
  | { kind: "start"; plan: Plan }
  | { kind: "observing"; time: TimeUse[]; page?: ("layoutShifts" | "targets")[] }
  | { kind: "goal" | "verified" | "screenshot" }
  | { kind: "step"; step: RunStep }
  | { kind: "tool"; tool: string; durationMs: number; status: Status; error?: string }
  | { kind: "wait"; cause: TimeUse; durationMs: number; text?: string }
  | { kind: "policy"; allowed: boolean; text: string }
  | { kind: "message"; text: string }
  | { kind: "claim"; claim: "success" | "failure"; text?: string }
  | { kind: "agentEnd"; ending: Ending; text?: string }
  | { kind: "assertion"; index: number; status: Status; observed?: string }
  | { kind: "accessibility"; nodes: { depth: number; role: string; label?: string }[] }
  | { kind: "profile"; traceEvents: object[] };

// What the server computes, as far as its clients here read it.

export type Measure = number | "unsupported";

export interface Run extends Pick<Plan, "agent" | "capture"> {
  id: string;
  threadId: string;
  seriesId: string | null;
  startedAt: string;
  scenario: string;
  goal: string;
  goalHash: string;
  fixture: string;
  release: string;
  locale: string;
  viewport: { width: number; height: number };
  network: string;
  level: string;
  outcome: "passed" | "failed" | "unverified";
  claim: "success" | "failure" | null;
  claimText: string | null;
  ending: Ending | null;
  endingText: string | null;
  stepCount: number;
  goalToVerificationMs: Measure;
  runMs: Measure;
  time: Record<TimeUse | "agent" | "verification", Measure>;
  cls: Measure;
  actionWindowShift: Measure;
  targetDisplacementPx: Measure;
  displacedTargets: Measure;
  misclicks: Measure;
}

export interface AssertionResult {
  index: number;
  title: string;
  status: Status | null;
  observed: string | null;
  atMs: number | null;
  seq: number | null;
}

export interface Shift {
  seq: number;
  atMs: number;
  value: number;
  countsForCls: boolean;
  step: number | null;
  element: string | null;
  before: Rect | null;
  after: Rect | null;
  screenshotBefore: string | null;
  screenshotAfter: string | null;
  trigger: "input" | "response" | "load" | "unknown";
  triggerUrl: string | null;
}

export interface Artifact {
  id: string;
  kind: string;
  contentType: string;
  bytes: number;
  sha256: string;
  redaction: string;
  url: string;
}

export interface RunDetail {
  run: Run;
  assertions: AssertionResult[];
  shifts: Shift[];
  manifest: { artifacts: Artifact[]; missing: { kind: string; id: string | null; reason: string }[] };
}

export interface Standing {
  agent: string;
  verdict: "passed" | "reproducible" | "one-off" | "unverified" | "incomplete";
  runIds: string[];
  requiredRuns: number;
  passed: number;
  successRate: number;
  medianMs: Measure;
  medianPassedMs: number | null;
}
