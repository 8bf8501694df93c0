import { reasonOf } from "@playhead/capture";
import type { FullConfig, Reporter, TestCase, TestResult } from "@playwright/test/reporter";
import { PROBLEM, RECORDING } from "../attachments";
import { isSelected } from "../selection";
import { addToReports, type Link } from "./links";
import { mistakeIn, type ReporterOptions } from "./options";
import { type Revision, revisionOf } from "./revision";
import { summaryOf } from "./summary";
import { type Tags, tagsOf } from "./tags";
import { Uploader } from "./uploader";

export type { ReporterOptions };

const FILE_REPORTERS = ["html", "junit", "json"];
const NOTHING_RECORDED =
  'no test had a trace or a recording to upload; add `use: { trace: "retain-on-failure" }` to the configuration';
const LISTED_TOO_LATE = `list this reporter before ${FILE_REPORTERS.join(", ")}, or their reports lack the links`;

/** Uploads while the tests go on. It throws nothing, because a reporter's error would fail the run. */
export default class PlayheadReporter implements Reporter {
  private readonly uploader: Uploader;
  private readonly mistake?: string;
  private readonly links: Link[] = [];
  private readonly problems = new Set<string>();
  /** One file at a time is in memory. */
  private uploads = Promise.resolve();
  private config?: FullConfig;
  private revision?: Revision;
  private selectedCount = 0;
  private fileCount = 0;

  constructor(private readonly options: ReporterOptions = {}) {
    this.uploader = new Uploader(options);
    this.mistake = mistakeIn(options);
    if (this.mistake) this.problems.add(`nothing was uploaded: ${this.mistake}`);
  }

  /** Playwright then adds its usual output, if no other reporter has any. */
  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig): void {
    this.config = config;
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    if (this.mistake || !isSelected(this.options.upload ?? "failed", result.status, test.expectedStatus)) return;
    for (const { name, body } of result.attachments)
      if (name === PROBLEM) this.problems.add(`a page was not recorded: ${body}`);
    const files = filesOf(result);
    this.selectedCount++;
    this.fileCount += files.length;
    for (const [index, path] of files.entries()) {
      const page = files.length > 1 ? index + 1 : undefined;
      this.uploads = this.uploads.then(() => this.upload(path, { test, result, page }));
    }
  }

  async onEnd(): Promise<void> {
    await this.uploads;
    // Not earlier, since each retry replaces a test's annotations.
    this.links.forEach(addToReports);
    if (this.selectedCount > 0 && this.fileCount === 0 && this.problems.size === 0) this.problems.add(NOTHING_RECORDED);
    if (this.links.length > 0 && this.isListedTooLate()) this.problems.add(LISTED_TOO_LATE);
  }

  /** After the other reporters' output, and apart from a report that goes to standard output. */
  async onExit(): Promise<void> {
    const summary = summaryOf(this.links, this.problems);
    if (summary) await new Promise((resolve) => process.stderr.write(summary, resolve));
  }

  private async upload(path: string, source: Omit<Link, "url">): Promise<void> {
    try {
      const tags = { ...tagsOf(source.test, source.result), page: source.page?.toString(), ...this.tagsOfRun() };
      this.links.push({ ...source, url: await this.uploader.upload(path, tags) });
    } catch (error) {
      this.problems.add(`not every recording was uploaded: ${reasonOf(error)}`);
    }
  }

  private tagsOfRun(): Tags {
    const { rootDir = ".", shard } = this.config ?? {};
    this.revision ??= revisionOf(rootDir, process.env);
    return { ...this.revision, shard: shard ? `${shard.current}/${shard.total}` : undefined, ...this.options.tags };
  }

  /** Playwright ends its reporters one after the other. */
  private isListedTooLate(): boolean {
    const names = this.config?.reporter.map(([name]) => name) ?? [];
    const own = names.findIndex((name) => /playhead[\\/]playwright/.test(name));
    return own > 0 && names.slice(0, own).some((name) => FILE_REPORTERS.includes(name));
  }
}

/** The fixture's recordings show more than a trace of the same pages. */
function filesOf({ attachments }: TestResult): string[] {
  const named = (wanted: string): string[] =>
    attachments.flatMap(({ name, path }) => (name === wanted && path ? path : []));
  const recordings = named(RECORDING);
  return recordings.length > 0 ? recordings : named("trace");
}
