/** Only this much of a text is compared, which bounds the work at each place of a search. */
export const HEAD_CHARS = 64;

const HASHED_CHARS = 4;
/** A name in Chinese may have no more. */
const FEWEST_CHARS = 2;
const HASH_BITS = 20;

/**
 * Texts that can be looked for at any place of another. Unlike an automaton, it takes one more without being built
 * anew, as it must at each keystroke. Of texts with the same head, the last one stands for all.
 */
export class Dictionary<Value> {
  /** Sorted by their heads. */
  private readonly entries: { head: string; value: Value }[] = [];
  /** Marks the hashes of the texts' first characters, by which nearly every place is passed over. */
  private readonly starts = new Uint8Array(2 ** HASH_BITS);
  private hasShortText = false;

  set(text: string, value: Value): void {
    const head = text.slice(0, HEAD_CHARS);
    const at = this.countBefore(head);
    this.entries.splice(at, this.entries[at]?.head === head ? 1 : 0, { head, value });
    const isShort = head.length < HASHED_CHARS;
    this.starts[hash(head, 0, isShort ? FEWEST_CHARS : HASHED_CHARS)] = 1;
    this.hasShortText ||= isShort;
  }

  /** The value of a text that is this one, or starts with it. */
  startingWith(start: string): Value | undefined {
    const entry = this.entries[this.countBefore(start)];
    return entry?.head.startsWith(start) ? entry.value : undefined;
  }

  /** The first place from `from` on at which a text may start, or -1. */
  nextCandidate(text: string, from: number): number {
    const { starts, hasShortText } = this;
    for (let at = from; at + FEWEST_CHARS <= text.length; at++) {
      if (starts[hash(text, at, HASHED_CHARS)] || (hasShortText && starts[hash(text, at, FEWEST_CHARS)])) return at;
    }
    return -1;
  }

  /** The values of the texts whose heads stand at that place, the longest first. */
  *standingAt(text: string, at: number): Generator<Value> {
    for (let sought = text.slice(at, at + HEAD_CHARS); sought.length >= FEWEST_CHARS;) {
      const before = this.countBefore(sought);
      const entry = this.entries[before]?.head === sought ? this.entries[before] : this.entries[before - 1];
      if (!entry) return;
      const agreed = agreement(entry.head, sought, 0);
      if (agreed === entry.head.length) yield entry.value;
      sought = sought.slice(0, Math.min(agreed, entry.head.length - 1));
    }
  }

  private countBefore(head: string): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.entries[middle]?.head ?? "") < head) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** For how many characters `text`, from `at` on, agrees with `sought`. */
export function agreement(sought: string, text: string, at: number): number {
  let length = 0;
  while (length < sought.length && sought.charCodeAt(length) === text.charCodeAt(at + length)) length++;
  return length;
}

function hash(text: string, at: number, length: number): number {
  let sum = length;
  for (let index = at; index < at + length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x9e3779b1);
  return sum >>> (32 - HASH_BITS);
}
