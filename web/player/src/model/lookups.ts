// What a server knows beyond a recording's events. The host page asks it, since the player calls none.

import type { EventName } from "./borrowed";

/** It has one of the two texts. */
export interface PageAsset {
  url: string;
  cssText: string | null;
  dataUrl: string | null;
}

export interface StackFrame {
  /** As the browser named it. It may be empty. */
  function: string;
  url: string;
  /** From 1, as is the column. */
  line: number | null;
  column: number | null;
  /** Null without a source map for the script. */
  original: { file: string; line: number; function: string | null; isLibrary: boolean } | null;
  /** The lines around the original one. */
  source: { firstLine: number; lines: string[] } | null;
}

export interface Stack {
  /** The innermost first. */
  frames: StackFrame[];
  /** The place of the frame that tells where to look. */
  culprit: number | null;
}

export interface Tracing {
  traceId: string | null;
  serverRequestId: string | null;
  /** To the team's tracing tool. */
  link: string | null;
}

export type EventLookup<T> = (event: EventName, signal: AbortSignal) => Promise<T>;

export interface Lookups {
  /** The stylesheets, fonts and images at these addresses. One that is not stored is left out. */
  loadAssets?: (recordingId: string, urls: string[]) => Promise<PageAsset[]>;
  /** Of a console event. */
  loadStack?: EventLookup<Stack>;
  /** Of a request's first event. */
  loadTracing?: EventLookup<Tracing>;
}
