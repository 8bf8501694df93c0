import type { Options, Playhead } from "./api";
import { Controller } from "./controller";
import { guarded, warn } from "./guard";

/** Shared by all copies of the SDK in a page. */
const INSTANCE = Symbol.for("playhead");

const INERT: Playhead = {
  start() {},
  stop() {},
  identify() {},
  setTags() {},
  sessionId: () => undefined,
  flush: async () => {},
};

/** Only the first call in a page sets anything up. Outside a browser's top frame, nothing is recorded. */
export function init(options: Options): Playhead {
  if (typeof document === "undefined") return INERT;
  return ((window as { [INSTANCE]?: Playhead })[INSTANCE] ??= guarded(create)(options) ?? INERT);
}

function create(options: Options): Playhead | undefined {
  if (!options.server || !options.key) return void warn("a server and a key are needed");
  const hasOptedOut = (navigator as { globalPrivacyControl?: boolean }).globalPrivacyControl;
  if (hasOptedOut || window !== top || typeof CompressionStream === "undefined") return undefined;
  const controller = new Controller(options);
  return {
    start: guarded(() => controller.start()),
    stop: guarded((how) => controller.stop(Boolean(how?.forget))),
    identify: guarded((subjectId) => controller.identify(subjectId)),
    setTags: guarded((tags) => controller.setTags(tags)),
    sessionId: () => controller.sessionId,
    flush: () => controller.flush().catch(warn),
  };
}
