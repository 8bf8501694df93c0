import {
  type CallFrame,
  cut,
  frameAt,
  framesOf,
  type PageContext,
  registeredDebugIds,
  REGISTRIES,
  stackText,
  watchConsoleCalls,
  wordOf,
} from "@playhead/capture/parts";
import { guarded } from "../guard";

const MAX_ARGUMENT_CHARS = 10_000;
/** Between the page's call and the place where the stack is taken: the hook, its guard and the report. */
const OWN_FRAMES = 3;

/** `onError` follows each uncaught error and unhandled rejection. */
export function recordConsole({ send, listen, signal }: PageContext, onError: () => void): void {
  const reportCall = (level: string, args: unknown[]): void => {
    // A stack costs time, and only errors are grouped by it.
    const callFrames = level === "error" ? framesOf(new Error().stack).slice(OWN_FRAMES) : [];
    const words = args.map((value) => described(value, framesIn(value)));
    const debugIds = level === "error" ? debugIdsOf(args.flatMap(framesIn).concat(callFrames)) : undefined;
    send("console", { level, args: words, source: "page-fallback", stackTrace: traceOf(callFrames), debugIds });
  };

  const reportException = (text: string, thrown: unknown, place: CallFrame[]): void => {
    const own = framesIn(thrown);
    const frames = own.length > 0 ? own : place;
    const args = [text, described(thrown, frames)];
    send("console", {
      level: "error",
      args,
      source: "exception",
      stackTrace: traceOf(frames),
      debugIds: debugIdsOf(frames),
    });
    onError();
  };
  listen("error", (event) => {
    // A resource that fails to load raises a plain Event.
    if (!(event instanceof ErrorEvent)) return;
    const { error, message, filename, lineno, colno } = event;
    reportException("Uncaught", error ?? message, filename ? [frameAt("", filename, lineno, colno)] : []);
  });
  listen("unhandledrejection", ({ reason }) => reportException("Uncaught (in promise)", reason, []));
  watchConsoleCalls(signal, guarded(reportCall));
}

function framesIn(value: unknown): CallFrame[] {
  try {
    return value instanceof Error ? framesOf(value.stack) : [];
  } catch {
    return [];
  }
}

const debugIdsOf = guarded((frames: CallFrame[]) => {
  const registries = REGISTRIES.map((name) => Reflect.get(window, name));
  const found = registeredDebugIds(
    frames.map(({ url }) => url),
    registries,
  );
  return found.length > 0 ? found : undefined;
});

const described = (value: unknown, frames: CallFrame[]): string =>
  cut(wordOf(value), MAX_ARGUMENT_CHARS) + stackText(frames);

const traceOf = (callFrames: CallFrame[]): object | null => (callFrames.length > 0 ? { callFrames } : null);
