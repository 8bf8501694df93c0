import { guarded } from "./guard";

const SLICE_MS = 10;

/** Long work is done in short tasks. A hidden page's timers are slow, and nobody waits for it, so there it is not. */
export function sliceDeadline(): number {
  return document.hidden ? Infinity : performance.now() + SLICE_MS;
}

/** Holds at most one call for later. */
export class Timer {
  private id?: ReturnType<typeof setTimeout>;

  /** Does nothing while a call is waiting. */
  set(run: () => void, ms = 0): void {
    const call = (): void => {
      this.id = undefined;
      run();
    };
    this.id ??= setTimeout(guarded(call), ms);
  }

  clear(): void {
    clearTimeout(this.id);
    this.id = undefined;
  }
}
