import type { TestCase, TestResult } from "@playwright/test/reporter";

export interface Link {
  test: TestCase;
  result: TestResult;
  /** Counted from 1, if the attempt has several recordings. */
  page?: number;
  url: string;
}

/** Puts the link where the reporters that come later find it. */
export function addToReports({ test, result, url }: Link): void {
  // The HTML report shows an attempt's annotations, and JUnit has the test's as properties.
  const annotation = { type: "playhead", description: url };
  result.annotations = [...(result.annotations ?? []), annotation];
  test.annotations = [...test.annotations, annotation];
  // Many CI systems show only the text of a failure, which includes this.
  result.attachments.push({ name: "playhead", contentType: "text/plain", body: Buffer.from(url) });
}
