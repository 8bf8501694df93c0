import type { TestStatus } from "@playwright/test";

export const SELECTIONS = ["failed", "all"] as const;

/** Which attempts at a test keep their recordings. */
export type Selection = (typeof SELECTIONS)[number];

/** As for Playwright, an attempt has failed if it did not end as expected. So `test.fail()` turns the matter round. */
export function isSelected(selection: Selection, status: TestStatus | undefined, expected: TestStatus): boolean {
  if (status === "skipped" || status === "interrupted") return false;
  return selection === "all" || status !== expected;
}
