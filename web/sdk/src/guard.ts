// Taken before the console is hooked, so that the SDK does not record its own words.
const { warn: originalWarn } = console;

let hasFailed = false;

export function warn(problem: unknown): void {
  originalWarn("Playhead:", problem);
}

/** For all that the page or the browser calls: a fault of the SDK must not become the page's. It is logged once. */
export function guarded<Args extends unknown[], Result>(
  run: (...args: Args) => Result,
): (...args: Args) => Result | undefined {
  return (...args) => {
    try {
      return run(...args);
    } catch (error) {
      if (!hasFailed) warn(error);
      hasFailed = true;
      return undefined;
    }
  };
}

/** Listens before the page's own handlers can stop the event. */
export function listen<Name extends keyof WindowEventMap>(
  name: Name | "visibilitychange" | "prerenderingchange",
  listener: (event: WindowEventMap[Name]) => void,
  signal?: AbortSignal,
  target: EventTarget = window,
): void {
  target.addEventListener(name, guarded(listener) as EventListener, { capture: true, passive: true, signal });
}
