import { type Fields, numberOf } from "./json";

const LONGEST_PRETTY = 1_000_000;
const DEEPEST_INDENT = 24;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;

/** `1:05.2`, or `2:01:05.2` from an hour on. */
export function formatTime(ms: number): string {
  const tenths = Math.floor(Math.max(0, numberOf(ms) ?? 0) / 100);
  const [hours, minutes] = [Math.floor(tenths / 36_000), Math.floor(tenths / 600) % 60];
  const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}

export function formatDuration(ms: number): string {
  if (ms >= 999.5) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function formatCount(count: number, noun?: string): string {
  return count.toLocaleString("en") + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");
}

export function formatViewport({ width, height }: Fields): string | undefined {
  return typeof width === "number" && typeof height === "number" ? `${width} × ${height}` : undefined;
}

export function ifKnown<T>(value: T | undefined, format: (value: T) => string): string | undefined {
  return value === undefined ? undefined : format(value);
}

export function joinKnown(parts: (string | undefined)[], separator: string = " "): string {
  return parts.filter(Boolean).join(separator);
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Changes only white space: parsing and writing would round long numbers and drop repeated keys. */
export function prettyJson(text: string): string {
  if (text.length > LONGEST_PRETTY) return text;
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const lineBreak = (step: number): string => `\n${"  ".repeat(Math.min((depth += step), DEEPEST_INDENT))}`;
  return text.replace(JSON_TOKEN, (token) => {
    if (token === "{" || token === "[") return token + lineBreak(1);
    if (token === "}" || token === "]") return lineBreak(-1) + token;
    if (token === ",") return token + lineBreak(0);
    return token === ":" ? ": " : token.trim();
  });
}

export function messageOf(error: unknown): string {
  // An error from a frame is no instance of this window's `Error`.
  const message = (error as { message?: unknown } | null)?.message;
  return typeof message === "string" ? message : String(error);
}

/** For a narrow row: no origin if it is that of `pageUrl`, and no `https://` otherwise. */
export function shortUrl(url: string, pageUrl: string): string {
  const origin = /^https?:\/\/[^/?#]+/.exec(pageUrl)?.[0];
  return origin && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url.replace(/^https:\/\//, "");
}
