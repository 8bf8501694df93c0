import { recordActivity } from "./activity";
import { hookConsole, recordErrors } from "./console";
import { replayFilter } from "./filter";
import { Frames } from "./frames";
import { recordLifecycle } from "./lifecycle";
import type { PageContext, PageOptions } from "./options";
import { recordPerformance } from "./performance";
import { recordReplay } from "./replay";
import { reportMaskedValues } from "./values";
import { type BoxWatch, boxWatch } from "./watch";

export { isSecret } from "./fields";
export { labelOf, touchesMask } from "./target";
export type { BoxWatch, PageOptions };

export interface PageRecorder {
  /** For the end of a pause. */
  takeSnapshot(): void;
  /** For when the debugger is lost. */
  useFallback(): void;
  stop(): void;
  /** For a screenshot. */
  readonly boxes: BoxWatch;
}

type Emit = (message: string, isUrgent: boolean) => void;

const IDLE: PageRecorder = {
  takeSnapshot() {},
  useFallback() {},
  stop() {},
  boxes: { begin: async () => {}, end: () => undefined, costMs: 0 },
};

/**
 * Records the top document and its same-origin frames. Messages are for `receiveFromPage`, and for nothing else: some
 * hold what was typed into a masked field. A host that sends in batches does not hold back one that `isUrgent`.
 */
export function recordPage(options: PageOptions, emit: Emit): PageRecorder {
  if (window !== window.top || !options.origins.includes(location.origin)) return IDLE;
  const stopper = new AbortController();
  const context = contextOf(options, emit, stopper.signal);
  const recordResources = recordPerformance(context);
  recordLifecycle(context);
  const frames = new Frames(context);
  const values = reportMaskedValues({ ...context, listen: frames.listen });
  recordActivity(context);
  recordErrors(context);
  let hasFallback = false;
  const useFallback = (): void => {
    if (hasFallback || stopper.signal.aborted) return;
    hasFallback = true;
    hookConsole(context);
    recordResources();
  };
  if (options.fallback) useFallback();
  const boxes = boxWatch(context);
  const takeSnapshot = recordReplay(context, values, replayFilter(context, frames, options));
  return { takeSnapshot, useFallback, stop: () => stopper.abort(), boxes };
}

function contextOf(options: PageOptions, emit: Emit, signal: AbortSignal): PageContext {
  // Taken now, as a page or its tests may replace them.
  const [stringify, now] = [JSON.stringify, performance.now.bind(performance)];
  const startedAt = now();
  // `timeOrigin` is more exact, but falls behind while the machine sleeps.
  const wallOrigin = Date.now() - startedAt;
  const origin = Math.abs(wallOrigin - performance.timeOrigin) < 2 ? performance.timeOrigin : wallOrigin;
  let documentAt = startedAt;
  return {
    ...options,
    frames: true,
    signal,
    send(type, data, at = now()) {
      // The server gives a page load the entries that follow its `document-start`.
      if ("action" in data && data.action === "document-start") documentAt = at;
      const message = stringify({ type, time: origin + Math.max(at, documentAt), data });
      if ((type === "canvas" || type === "inline-image") && message.length > options.maxSnapshotBytes) return false;
      const fits = type !== "replay" || message.length <= options.maxSnapshotBytes;
      emit(fits ? message : stringify({ type: "capture-limit" }), type === "field-values");
      return fits;
    },
    listen: (name, listener) => addEventListener(name, listener, { capture: true, passive: true, signal }),
  };
}
