import { mutationOf, type RrwebEvent, type SerializedNode } from "./mutations";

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

/** As `sizeOf`. The lists that a busy page fills have known shapes, which are faster to read. */
export function sizeOfReplay(event: RrwebEvent): number {
  const mutation = mutationOf(event);
  if (!mutation) return sizeOf(event);
  let size = BYTES_PER_VALUE * (10 + 3 * mutation.removes.length);
  for (const { value } of mutation.texts) size += 2 * BYTES_PER_VALUE + (value?.length ?? 0);
  for (const { attributes } of mutation.attributes) size += BYTES_PER_VALUE + sizeOf(attributes);
  for (const { node } of mutation.adds) size += 3 * BYTES_PER_VALUE + sizeOfNode(node);
  return size;
}

/** Without its children. */
export function sizeOfNode({ attributes, textContent = "" }: SerializedNode): number {
  return 4 * BYTES_PER_VALUE + sizeOf(attributes) + textContent.length;
}
