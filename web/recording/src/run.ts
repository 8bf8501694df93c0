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
