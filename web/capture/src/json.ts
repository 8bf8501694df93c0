export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const encoder = new TextEncoder();

export function textBytes(text: string): number {
  return encoder.encode(text).length;
}

export function jsonBytes(value: unknown): number {
  return textBytes(JSON.stringify(value));
}

/** Goes level by level, since a page can nest deeper than the stack. */
export function brokenBound(value: unknown, maxNodes: number, maxDepth: number): "nodes" | "depth" | undefined {
  let nodes = 1;
  for (let level = [value], depth = 1; level.length > 0; depth++) {
    if (depth > maxDepth) return "depth";
    level = level.flatMap((item) => (typeof item === "object" && item !== null ? Object.values(item) : []));
    nodes += level.length;
    if (nodes > maxNodes) return "nodes";
  }
  return undefined;
}

/** Never between the halves of a character. */
export function cut(text: string, maxChars: number): string {
  return text.length > maxChars ? text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "") : text;
}
