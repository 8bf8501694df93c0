import { cut } from "../json";
import { MAX_FALLBACK_ARGS, MAX_STRING_CHARS } from "../limits";
import type { PageContext } from "./options";

const LEVELS = ["debug", "log", "info", "warn", "error"] as const;

export function recordErrors({ send, listen }: PageContext): void {
  const report = (message: string): boolean =>
    send("console", { level: "error", args: [cut(message, MAX_STRING_CHARS)], source: "page-error" });
  // A resource that fails to load raises a plain Event.
  listen("error", (event) => event instanceof ErrorEvent && report(event.message));
  listen("unhandledrejection", ({ reason }) => report(`Uncaught (in promise) ${wordOf(reason)}`));
}

export function hookConsole({ send, signal }: PageContext): void {
  watchConsoleCalls(signal, (level, args) =>
    send("console", { level, args: args.map(wordOf), source: "page-fallback" }),
  );
}

export function watchConsoleCalls(signal: AbortSignal, report: (level: string, args: unknown[]) => void): void {
  let isReporting = false;
  for (const level of LEVELS) {
    const original = console[level];
    const hook = (...args: unknown[]): void => {
      // An error's getter may log in its turn.
      if (!signal.aborted && !isReporting) {
        isReporting = true;
        report(level, args.slice(0, MAX_FALLBACK_ARGS));
        isReporting = false;
      }
      original.apply(console, args);
    };
    console[level] = hook;
    signal.addEventListener("abort", () => console[level] === hook && (console[level] = original));
  }
}

/** An object is not opened, which could run the page's getters. */
export function wordOf(value: unknown): string {
  try {
    if (value instanceof Error) return cut(`${value.name}: ${value.message}`, MAX_STRING_CHARS);
    if (typeof value === "function") return "[Function]";
    if (typeof value === "object" && value !== null) return Array.isArray(value) ? "[Array]" : "[Object]";
    return cut(String(value), MAX_STRING_CHARS);
  } catch {
    return "[Object]";
  }
}
