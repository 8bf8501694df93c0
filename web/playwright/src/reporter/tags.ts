import type { TestCase, TestResult } from "@playwright/test/reporter";

/** The server refuses a longer value. */
const MOST_CHARS = 500;

export type Tags = Record<string, string | undefined>;

/** The file, the groups and the title. */
export function nameOf(test: TestCase): string {
  const [, , ...path] = test.titlePath();
  return path.filter(Boolean).join(" › ");
}

export function tagsOf(test: TestCase, { retry, status }: TestResult): Tags {
  return { test: nameOf(test), project: test.parent.project()?.name, attempt: String(retry + 1), status };
}

/** As an import takes them. Those without a value are left out. */
export function asPairs(tags: Tags): string[] {
  // A character is not cut in half.
  const cut = (value: string): string => value.slice(0, MOST_CHARS).replace(/\p{Surrogate}$/u, "");
  return Object.entries(tags).flatMap(([name, value]) => (value ? `${name}=${cut(value)}` : []));
}
