import type { EventType, Privacy } from "@playhead/recording";
import type { Pictures } from "../session/state";

export interface PageOptions {
  /** A document of any other origin is left alone. */
  origins: string[];
  privacy: Privacy;
  maxSnapshotBytes: number;
  /** Hook the console and report resource timings, for want of a debugger. */
  fallback: boolean;
  /** A CSS selector of the regions of which only the size is recorded. */
  masked?: string;
  /** Narrows that to these regions, or to none. The rest of `masked` keeps its elements, and the host masks its text. */
  blocked?: string;
  /** The tag of the host's own element under `<html>`, which replay leaves out. Its content is in a closed shadow root. */
  hostTag?: string;
  /** What `picturesOf` gives for the session. */
  pictures?: Pictures;
}

/** What the parts of a recorder need of the options. */
export interface MaskOptions extends Pick<PageOptions, "privacy" | "masked" | "blocked" | "hostTag"> {
  /** Leaves frames unblocked. rrweb's events must then pass through `Frames`. */
  frames?: boolean;
}

/** The messages that are no events of a channel. */
type Report = "field-values" | "replay-unavailable" | "image" | "inline-image" | "canvas";

/** What each part of the recorder is given. */
export interface PageContext extends MaskOptions {
  /** `at` is on the clock of `performance.now()`. Gives false for a replay event that is too large. */
  send(type: EventType | Report, data: object, at?: number): boolean;
  /** Listens on the window, before the page's own handlers can stop the event, until the recorder stops. */
  listen<Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void): void;
  /** Is aborted when the recorder stops. */
  signal: AbortSignal;
}
