/** As the DevTools protocol has it, with lines and columns from 0. */
export interface CallFrame {
  functionName: string;
  url: string;
  lineNumber: number;
  columnNumber: number;
}

const MOST_FRAMES = 30;
const LONGEST_LINE = 1000;
/** `at name (url:1:2)` or `at url:1:2` in Chromium, and `name@url:1:2` in Firefox and Safari. */
const FRAME = /^(?: +at (?:(.*?) \()?|([^@:]*)@)(.+):(\d+):(\d+)\)?$/;

export function framesOf(stack: unknown): CallFrame[] {
  const lines = typeof stack === "string" ? stack.split("\n", 10 * MOST_FRAMES) : [];
  const frames = lines.flatMap((line) => {
    const [, name, nameBeforeAt, url, row, column] = (line.length <= LONGEST_LINE && FRAME.exec(line)) || [];
    return url ? [frameAt(name ?? nameBeforeAt ?? "", url, Number(row), Number(column))] : [];
  });
  return frames.slice(0, MOST_FRAMES);
}

export function frameAt(functionName: string, url: string, line: number, column: number): CallFrame {
  return { functionName, url, lineNumber: line - 1, columnNumber: column - 1 };
}

/** In Chromium's form, which the server reads to group errors. */
export function stackText(frames: CallFrame[]): string {
  const lines = frames.map(({ functionName, url, lineNumber, columnNumber }) => {
    const place = `${url}:${lineNumber + 1}:${columnNumber + 1}`;
    return `\n    at ${functionName ? `${functionName} (${place})` : place}`;
  });
  return lines.join("");
}
