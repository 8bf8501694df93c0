import type { Protocol } from "devtools-protocol";
import type { Fields } from "../json";
import { framesOf } from "../page/stacks";
import type { Session } from "../session/session";
import type { Debugger } from "./connection";
import { DebugIds } from "./debugIds";
import type { TopFrame } from "./loading";

const MAX_ARGS = 20;
const MAX_PROPERTIES = 50;
const MAX_LEVELS = 3;
const ERROR_LEVELS: unknown[] = ["error", "assert"];

/** Where a message came from. */
interface Origin {
  contextId?: number;
  stackTrace?: Protocol.Runtime.StackTrace;
  /** What was thrown or logged. An error among them has a stack of its own. */
  values?: Protocol.Runtime.RemoteObject[];
}

export function watchConsole(cdp: Debugger, session: Session, top: TopFrame): void {
  const debugIds = new DebugIds(cdp);
  const addDebugIds = async (data: Fields, origin: Origin): Promise<void> => {
    const found = await debugIds.of(scriptsOf(origin), origin.contextId);
    if (found.length > 0) data.debugIds = found;
  };
  const report = (time: number, fields: Fields, origin: Origin): Promise<void> | undefined => {
    if (!top.isApproved()) return undefined;
    const data = { ...fields, stackTrace: origin.stackTrace ?? null };
    // The server knows a failed load by its address, and maps no stack for it.
    const isMapped = ERROR_LEVELS.includes(fields.level) && fields.source !== "network";
    const completion = isMapped ? addDebugIds(data, origin) : undefined;
    session.addFromDebugger("console", data, time, completion);
    return completion;
  };
  cdp.on("Runtime.consoleAPICalled", ({ type, args, stackTrace, timestamp, executionContextId: contextId }) => {
    const values = args.slice(0, MAX_ARGS);
    const data = { level: type, args: values.map(argumentOf), source: "debugger" };
    return report(timestamp, data, { contextId, stackTrace, values });
  });
  cdp.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails }) => {
    const { text, exception, stackTrace, executionContextId: contextId } = exceptionDetails;
    const description = exception ? (exception.description ?? String(exception.value)) : null;
    const data = { level: "error", args: [text, description], source: "exception" };
    return report(timestamp, data, { contextId, stackTrace, values: exception && [exception] });
  });
  cdp.on("Log.entryAdded", ({ entry: { level, text, source, url = null, lineNumber = null, stackTrace, timestamp } }) =>
    report(timestamp, { level, args: [text], source, url, lineNumber }, { stackTrace }),
  );
}

function scriptsOf({ stackTrace, values = [] }: Origin): string[] {
  const printed = values.flatMap(({ description, value }) => framesOf(description ?? value));
  return [...printed, ...(stackTrace?.callFrames ?? [])].map(({ url }) => url).filter(Boolean);
}

function argumentOf(argument: Protocol.Runtime.RemoteObject): unknown {
  const { type, description = null, preview } = argument;
  if ("value" in argument) return argument.value;
  if (type === "undefined" || argument.unserializableValue) return argument.unserializableValue ?? type;
  return preview
    ? { type, description, preview: previewOf(preview, 1) }
    : { type, description, propertiesUnavailable: true };
}

function previewOf({ properties, overflow, entries }: Protocol.Runtime.ObjectPreview, level: number): Fields {
  const shown = properties
    .slice(0, MAX_PROPERTIES)
    .map(({ name, type, value, valuePreview }) => [
      name,
      valuePreview && level < MAX_LEVELS ? previewOf(valuePreview, level + 1) : (value ?? type),
    ]);
  // The entries of a Map or a Set are not properties.
  const truncated = overflow || properties.length > MAX_PROPERTIES || Boolean(entries?.length);
  return { properties: Object.fromEntries(shown), truncated };
}
