export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** Such as "2 threads, 1 recording", without what there is none of. */
export function listed(counts: [count: number, noun: string, plural?: string][]): string {
  return counts
    .filter(([count]) => count > 0)
    .map((entry) => counted(...entry))
    .join(", ");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
