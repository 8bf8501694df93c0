const REACH = 160;
const KEYWORD = /function|return|(var|let|const|typeof) |this\.|=>|void 0|![01]/;

/** Whether the line around this place is dense with a script's punctuation, and has one of its words. */
export function isInScript(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - REACH), at);
  const [after = ""] = text.slice(at, at + REACH).split("\n", 1);
  const line = before.slice(before.lastIndexOf("\n") + 1) + after;
  const count = (pattern: RegExp): number => line.match(pattern)?.length ?? 0;
  return KEYWORD.test(line) && count(/[;{}()]/g) >= 3 && 10 * count(/ /g) < line.length;
}
