/** Longer than a page's message takes to arrive, and too short for a person to miss the event. */
const DELAY_MS = 400;
const LONGEST_DELAY_MS = 5000;
const MOST_WAITING = 1000;

type Step = () => void;

/** Carries out steps in their order, each a moment after it was given. */
export class Delay {
  private readonly timers = new Map<Step, ReturnType<typeof setTimeout>>();

  /** Later steps pass one whose `condition` has not settled by then. */
  add(step: Step, condition?: Promise<unknown>): void {
    const run = (): void => this.run(step);
    const runWhenSettled = (): void => {
      this.timers.set(step, setTimeout(run, LONGEST_DELAY_MS - DELAY_MS));
      condition?.then(run, run);
    };
    this.timers.set(step, setTimeout(condition ? runWhenSettled : run, DELAY_MS));
    this.runUntil(MOST_WAITING);
  }

  flush(): void {
    this.runUntil(0);
  }

  private runUntil(mostLeft: number): void {
    for (const step of this.timers.keys()) {
      if (this.timers.size <= mostLeft) return;
      this.run(step);
    }
  }

  private run(step: Step): void {
    clearTimeout(this.timers.get(step));
    if (this.timers.delete(step)) step();
  }
}
