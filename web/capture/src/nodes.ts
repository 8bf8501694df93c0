import { type Fields, isFields } from "./json";
import { FULL_SNAPSHOT, INCREMENTAL, MUTATION } from "./rrweb";

export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);

/** Visits each node that an rrweb event brings, and each change of attributes, which has no `tagName`. */
export function visitNodes({ type, data }: Fields, visit: (node: Fields) => void): void {
  const enter = (node: unknown): void => {
    if (!isFields(node)) return;
    visit(node);
    listOf(node.childNodes).forEach(enter);
  };
  if (!isFields(data)) return;
  if (type === FULL_SNAPSHOT) enter(data.node);
  if (type !== INCREMENTAL || data.source !== MUTATION) return;
  for (const { node } of listOf(data.adds)) enter(node);
  listOf(data.attributes).forEach(enter);
}

/** An rrweb event that changes only attributes. */
export function attributesEvent(attributes: { id: number; attributes: Fields }[]): Fields {
  return { type: INCREMENTAL, data: { source: MUTATION, adds: [], removes: [], texts: [], attributes } };
}
