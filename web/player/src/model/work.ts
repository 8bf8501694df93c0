/** Work on a whole recording, which yields wherever it may be interrupted. */
export type Work<T> = Generator<void, T>;

const ITEMS_PER_STEP = 200;

export function* visitEach<T>(items: readonly T[], visit: (item: T) => void): Work<void> {
  for (let index = 0; index < items.length; index++) {
    visit(items[index] as T);
    if (index % ITEMS_PER_STEP === ITEMS_PER_STEP - 1) yield;
  }
}

const SLICE_MS = 12;

/** Runs the first slice at once and the rest between other tasks. Gives a function that abandons the work. */
export function runInSlices<T>(work: Work<T>, onDone: (result: T) => void, sliceMs: number = SLICE_MS): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const slice = (): void => {
    const deadline = performance.now() + sliceMs;
    let step = work.next();
    while (!step.done && performance.now() < deadline) step = work.next();
    if (step.done) onDone(step.value);
    else timer = setTimeout(slice);
  };
  slice();
  return () => clearTimeout(timer);
}
