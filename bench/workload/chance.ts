const SYLLABLES = "ba ren to mil sa ko dur en li pra vo nas ti gel mo ur chi den".split(" ");

/** Seeded choices and made-up words. */
export class Chance {
  constructor(private state: number) {}

  /** From 0 up to but without `limit`. */
  below(limit: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  of<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  words(count: number): string {
    const word = (): string => Array.from({ length: 1 + this.below(3) }, () => this.of(SYLLABLES)).join("");
    return Array.from({ length: count }, word).join(" ");
  }
}
