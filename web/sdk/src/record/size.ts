/** Of a key, its punctuation, and a number. */
const BYTES_PER_VALUE = 12;

/** About as many bytes as it takes in JSON, at a part of the cost of writing that. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return BYTES_PER_VALUE + value.length;
  if (typeof value !== "object") return value === undefined ? 0 : BYTES_PER_VALUE;
  let size = BYTES_PER_VALUE;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else for (const key in value) size += sizeOf((value as Record<string, unknown>)[key]);
  return size;
}
