import { originOf } from "@playhead/capture";
import type { Rect, RunStep } from "@playhead/recording";
import type { Page } from "playwright-core";
import type { Witness } from "../browser/driver";
import { inTime } from "../browser/inPage";
import { isInField, look, type Seen } from "../browser/perception";
import { type Journal, toTenths } from "./journal";

/** Writes what the driver does into the journal, and keeps the agent to the scenario's origins. */
export class RunWitness implements Witness {
  readonly timed;
  private failed: string | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly origins: string[],
    readonly masked: string | undefined,
    readonly keepsTrees: boolean,
  ) {
    this.timed = journal.timed;
  }

  /** Notes a refusal. */
  allows(url: string): boolean {
    const origin = originOf(url);
    if (!origin || this.origins.includes(origin)) return true;
    this.journal.add({ kind: "policy", allowed: false, text: `${origin} is not among the scenario's origins` });
    return false;
  }

  admit(url: string): void {
    if (!this.allows(url)) throw new Error(`this run may open only ${this.origins.join(", ")}`);
  }

  did(began: number, step: RunStep): void {
    const { journal } = this;
    const [atMs, what] = [journal.at(began), JSON.stringify([step.action, step.selector, step.url])];
    const perceivedAtMs = step.perceivedAtMs === undefined ? undefined : journal.at(step.perceivedAtMs);
    journal.add({ kind: "step", step: { ...step, durationMs: toTenths(step.durationMs), perceivedAtMs } }, atMs);
    if (what === this.failed) journal.waited("retry", atMs, "The step that had just failed, again");
    this.failed = step.status === "failed" ? what : undefined;
  }

  /** Stores the tree without the values of fields, and without the text of masked regions. */
  async saw(page: Page, all: Seen[]): Promise<void> {
    if (!this.keepsTrees || !this.origins.includes(originOf(page.url()) ?? "")) return;
    const regions = await this.maskedRegions(page);
    const overlaps = (one: Rect, other: Rect): boolean =>
      one.x <= other.x + other.width &&
      other.x <= one.x + one.width &&
      one.y <= other.y + other.height &&
      other.y <= one.y + one.height;
    const isMasked = ({ box, parent }: Seen): boolean =>
      box?.width ? regions.some((region) => overlaps(box, region)) : parent ? isMasked(parent) : regions.length > 0;
    const isInFrame = (seen: Seen | undefined): boolean =>
      seen !== undefined && (seen.role === "iframe" || isInFrame(seen.parent));
    const nodes = all
      .filter(({ parent }) => !isInField(parent) && !isInFrame(parent))
      .map((seen) => {
        const label = [seen.name, isInField(seen) ? "" : seen.text].filter(Boolean).join(": ");
        return { depth: seen.depth, role: seen.role, label: label && !isMasked(seen) ? label : undefined };
      });
    this.journal.add({ kind: "accessibility", nodes });
  }

  async lookAt(page: Page): Promise<void> {
    await this.saw(page, await inTime(look(page)));
  }

  private maskedRegions(page: Page): Promise<Rect[]> {
    const regions = ["[contenteditable]:not([contenteditable=false])", ...(this.masked ? [this.masked] : [])].join();
    // A child may lie outside its parent's box.
    const all = page.locator(`css=:is(${regions}), :is(${regions}) *`);
    return all.evaluateAll((elements) =>
      elements.map((it) => it.getBoundingClientRect().toJSON() as Rect).filter(({ width }) => width > 0),
    );
  }
}
