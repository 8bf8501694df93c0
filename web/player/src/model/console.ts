import type { RecordingEvent } from "@playhead/recording";
import { cut, ifKnown, joinKnown } from "./format";
import { asText, fieldsOf, isObject, itemsOf, numberOf, textOf } from "./json";

const STACK_LINE = "\n    at ";
const LONGEST_MESSAGE = 1000;
const MOST_ARGUMENTS = 50;
/** The debugger and the page both report an exception, this close together. */
const SAME_EXCEPTION_MS = 250;
/** How many errors back the other report is looked for. */
const TWIN_DISTANCE = 4;

export function levelOf(data: unknown): string | undefined {
  const level = textOf(fieldsOf(data).level);
  return level === "warning" ? "warn" : level;
}

export function isError(data: unknown): boolean {
  return ["error", "assert"].includes(levelOf(data) ?? "");
}

export function argumentsOf(data: unknown): unknown[] {
  const { args } = fieldsOf(data);
  return Array.isArray(args) ? args : args === undefined || args === null ? [] : [args];
}

/** An error's description says all. Another object's is only the name of its class. */
export function argumentText(argument: unknown, indent: number = 0): string {
  if (!isObject(argument)) return asText(argument);
  const description = textOf(argument.description);
  const { properties, truncated } = fieldsOf(argument.preview);
  if (description === undefined) return JSON.stringify(argument, null, indent);
  if (properties === undefined || description.includes(" ")) return description;
  const name = description === "Object" ? undefined : description;
  return joinKnown([name, JSON.stringify(properties, null, indent), truncated === true ? "…" : undefined]);
}

/** The arguments on one line, without their stack traces, and with `%s` and its kin filled in. */
export function consoleMessage(data: unknown): string {
  const given = argumentsOf(data).slice(0, MOST_ARGUMENTS);
  const [first = "", ...rest] = given.map((it) => cut(argumentText(it), LONGEST_MESSAGE).split(STACK_LINE)[0] ?? "");
  const fill = (specifier: string): string => {
    const value = rest.shift();
    return value === undefined ? specifier : specifier === "%c" ? "" : value;
  };
  // Not before a hexadecimal digit, as in a URL's `%d0`.
  const head = typeof given[0] === "string" ? first.replace(/%[sioO]|%[df](?![\da-f])|%c/g, fill) : first;
  return cut([head, ...rest].join(" "), LONGEST_MESSAGE);
}

/** `url:line:column`. Chrome counts both from 0. */
export function placeOf(frame: unknown): string | undefined {
  const { url, lineNumber, columnNumber } = fieldsOf(frame);
  const numbers = [lineNumber, columnNumber].map((it) => ifKnown(numberOf(it), (number) => String(number + 1)));
  return ifKnown(textOf(url), (file) => joinKnown([file, ...numbers], ":"));
}

export function stackOf(data: unknown): string[] {
  const lines: string[] = [];
  for (let trace = fieldsOf(data).stackTrace; isObject(trace); trace = trace.parent) {
    if (lines.length) lines.push(`(${textOf(trace.description) ?? "async"})`);
    for (const frame of itemsOf(trace.callFrames)) {
      lines.push(joinKnown([textOf(fieldsOf(frame).functionName) ?? "(anonymous)", placeOf(frame)]));
    }
  }
  return lines;
}

interface Sighting {
  event: RecordingEvent;
  source: unknown;
  message: string;
}

function areTwins(one: Sighting, other: Sighting): boolean {
  const sources = [one.source, other.source];
  return (
    sources.includes("exception") &&
    sources.includes("page-error") &&
    Math.abs(one.event.atMs - other.event.atMs) <= SAME_EXCEPTION_MS &&
    (one.message.includes(other.message) || other.message.includes(one.message))
  );
}

/** Finds the page's own reports of exceptions that the debugger reported too, as the server does. */
export class Duplicates {
  readonly seqs = new Set<number>();
  private readonly unpaired: Sighting[] = [];

  /** Takes the errors in order. */
  add(event: RecordingEvent): void {
    const message = consoleMessage(event.data).replace(/^(Uncaught )?(\(in promise\) )?(Error: )?|…$/g, "");
    const sighting = { event, source: fieldsOf(event.data).source, message };
    const twin = this.unpaired.slice(-TWIN_DISTANCE).find((other) => areTwins(other, sighting));
    if (!twin) return void this.unpaired.push(sighting);
    this.unpaired.splice(this.unpaired.lastIndexOf(twin), 1);
    this.seqs.add((twin.source === "page-error" ? twin : sighting).event.seq);
  }
}
