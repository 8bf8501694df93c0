import type { Protocol } from "devtools-protocol";
import type { Fields } from "../json";
import type { Session } from "../session/session";
import type { Debugger } from "./connection";
import type { TopFrame } from "./loading";

const MAX_ARGS = 20;
const MAX_PROPERTIES = 50;
const MAX_LEVELS = 3;

export function watchConsole(cdp: Debugger, session: Session, top: TopFrame): void {
  const report = (time: number, data: Fields): void => {
    if (top.isApproved()) session.addFromDebugger("console", data, time);
  };
  cdp.on("Runtime.consoleAPICalled", ({ type, args, stackTrace = null, timestamp }) =>
    report(timestamp, { level: type, args: args.slice(0, MAX_ARGS).map(argumentOf), source: "debugger", stackTrace }),
  );
  cdp.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails: { text, exception, stackTrace = null } }) => {
    const description = exception ? (exception.description ?? String(exception.value)) : null;
    report(timestamp, { level: "error", args: [text, description], source: "exception", stackTrace });
  });
  cdp.on(
    "Log.entryAdded",
    ({ entry: { level, text, source, url = null, lineNumber = null, stackTrace = null, timestamp } }) =>
      report(timestamp, { level, args: [text], source, url, lineNumber, stackTrace }),
  );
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
