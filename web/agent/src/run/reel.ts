const SPACING_MS = 100;
const KEPT_BYTES = 200 * 1024 * 1024;

/** Pictures in their order. After the first, each stretch of time keeps its last. */
export class Reel<Picture extends { atMs: number }> {
  all: Picture[] = [];
  private spacingMs = SPACING_MS;
  private bytes = 0;

  constructor(private readonly bytesOf: (picture: Picture) => number) {}

  /** In a long run the stretches grow, so that memory does not. */
  add(picture: Picture): void {
    const last = this.all.at(-1);
    if (last && picture.atMs < last.atMs) return;
    const stretchOf = ({ atMs }: Picture): number => (this.all.length > 1 ? Math.floor(atMs / this.spacingMs) : atMs);
    if (last && stretchOf(last) === stretchOf(picture)) {
      this.bytes -= this.bytesOf(last);
      this.all.pop();
    }
    this.all.push(picture);
    this.bytes += this.bytesOf(picture);
    if (this.bytes <= KEPT_BYTES) return;
    const { all } = this;
    [this.all, this.bytes, this.spacingMs] = [[], 0, 2 * this.spacingMs];
    all.forEach((it) => this.add(it));
  }
}
