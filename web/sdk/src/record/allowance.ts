/** A token bucket. It may be overdrawn once, so that one large event passes and a stream of them does not. */
export class Allowance {
  private left: number;
  private at = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly burst: number,
  ) {
    this.left = burst;
  }

  spend(amount: number): boolean {
    const now = performance.now();
    this.left = Math.min(this.burst, this.left + ((now - this.at) * this.perSecond) / 1000);
    this.at = now;
    if (this.left <= 0) return false;
    this.left = Math.max(-this.burst, this.left - amount);
    return true;
  }
}
