import type { Answer as AnswerOf, Input, Reviver } from "@playhead/client";
import { call } from "../api";
import { pathOfName } from "../sessions/address";

export type Answer = AnswerOf<"sql.query">;
export type AnswerColumn = Answer["columns"][number];
export type Row = Answer["rows"][number];

export interface TimedAnswer extends Answer {
  tookMs: number;
}

/** A number as the server wrote it, where a double would change it. */
class Digits {
  constructor(readonly text: string) {}
}

const keepDigits: Reviver = (_, value, context) => {
  if (typeof value !== "number") return value;
  if (context?.source !== undefined) return context.source === String(value) ? value : new Digits(context.source);
  // Older browsers do not give the source.
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? new Digits(`≈${value}`) : value;
};

export async function runQuery(input: Input<"sql.query">, signal: AbortSignal): Promise<TimedAnswer> {
  const start = performance.now();
  const answer = await call("sql.query", input, { signal, reviver: keepDigits });
  return { ...answer, tookMs: performance.now() - start };
}

function json(value: unknown): string {
  if (value instanceof Digits) return value.text;
  if (Array.isArray(value)) return `[${value.map(json).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value ?? null);
  const members = Object.entries(value).map(([name, inner]) => `${JSON.stringify(name)}: ${json(inner)}`);
  return `{${members.join(", ")}}`;
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : json(value);
}

export function numberOf(value: unknown): number | undefined {
  if (value instanceof Digits) return Number(value.text.replace("≈", ""));
  return typeof value === "number" ? value : undefined;
}

export function isNumeric({ type }: AnswerColumn): boolean {
  return /^(U?Int|Float|Decimal)\d/.test(type);
}

export function isTemporal({ type }: AnswerColumn): boolean {
  return /^(Timestamp|Date)/.test(type);
}

function isId(value: unknown): value is string {
  return typeof value === "string" && /^[\da-f-]{36}$/i.test(value);
}

/** Where a row is in its recording, if it names one, or else its session's page. */
export function momentOf(row: Row): string | undefined {
  const { recording_id: id, project_id: projectId, session_id: sessionId } = row;
  if (!isId(id))
    return isId(projectId) && typeof sessionId === "string" ? pathOfName({ projectId, sessionId }) : undefined;
  const known = Object.entries({ t: numberOf(row.at_ms), seq: numberOf(row.seq) }).filter(([, it]) => it !== undefined);
  return `/recordings/${id}${known.length > 0 ? "?" : ""}${known.map((pair) => pair.join("=")).join("&")}`;
}
