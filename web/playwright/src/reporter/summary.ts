import type { Link } from "./links";
import { nameOf } from "./tags";

/** What the terminal shows at the end. Each problem is named once, however often it occurred. */
export function summaryOf(links: Link[], problems: Set<string>): string {
  const lines = [
    ...(links.length > 0 ? ["Playhead recordings:"] : []),
    ...links.flatMap((link) => [`  ${labelOf(link)}`, `    ${link.url}`]),
    ...[...problems].map((problem) => `Playhead: ${problem}`),
  ];
  // A server's message or a test's title cannot steer the terminal.
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, " ")}\n`).join("");
}

function labelOf({ test, result, page }: Link): string {
  const project = test.parent.project()?.name;
  const details = [result.retry > 0 && `retry ${result.retry}`, page && `page ${page}`].filter(Boolean).join(", ");
  return [project && `[${project}]`, nameOf(test), details && `(${details})`].filter(Boolean).join(" ");
}
