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

/** Such as `4:05`, or `2:04:05` from an hour on. */
export function lengthOf(durationMs: number): string {
  const seconds = Math.ceil(durationMs / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (part: number): string => String(part).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
