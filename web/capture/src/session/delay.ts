/** Longer than a page's message takes to arrive, and too short for a person to miss the event. */
const DELAY_MS = 400;
const MOST_WAITING = 1000;

/** Carries out steps in their order, each a moment after it was given. */
export class Delay {
  private readonly waiting: { step: () => void; timer: ReturnType<typeof setTimeout> }[] = [];

  add(step: () => void): void {
    this.waiting.push({ step, timer: setTimeout(() => this.runFirst(), DELAY_MS) });
    if (this.waiting.length > MOST_WAITING) this.runFirst();
  }

  flush(): void {
    while (this.waiting.length > 0) this.runFirst();
  }

  private runFirst(): void {
    const first = this.waiting.shift();
    clearTimeout(first?.timer);
    first?.step();
  }
}
