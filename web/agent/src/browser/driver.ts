import { setTimeout as sleep } from "node:timers/promises";
import { reasonOf } from "@playhead/capture";
import type { RunStep } from "@playhead/recording";
import type { BrowserContext, Locator, Page } from "playwright-core";
import { messageOf } from "../input";
import { type Action, isCharacter, type Order } from "./actions";
import { controlAt, look, render, type Seen } from "./perception";
import { locate, shown } from "./selector";
import { settling, type Timed } from "./settle";
import { Tabs } from "./tabs";
import { describe, findOne, SelectorError, type Target } from "./targets";

const TIMEOUT_MS = 10_000;

/** How a run follows what is done. Times are on the clock of `performance.now()`. */
export interface Witness {
  masked?: string;
  timed: Timed;
  /** Throws if the address may not be opened. */
  admit(url: string): void;
  saw(page: Page, all: Seen[]): Promise<void>;
  did(began: number, step: RunStep): void;
}

export interface Done {
  page: Page;
  /** With a stable selector. */
  action: Action;
  /** Set if it typed into a secret field. */
  secretName?: string;
}

type Measured = Pick<RunStep, "selector" | "perceivedAtMs" | "perceived" | "acted" | "point">;

/** Acts on the tabs of one browser. */
export class Driver {
  readonly tabs: Tabs;
  /** What was typed into secret fields. */
  readonly secrets = new Set<string>();
  private readonly views = new WeakMap<Page, { at: number; all: Seen[] }>();

  constructor(
    context: BrowserContext,
    private readonly witness?: Witness,
  ) {
    this.tabs = new Tabs(context);
  }

  async snapshot(page: Page, withBoxes: boolean): Promise<string> {
    const all = await look(page);
    this.views.set(page, { at: performance.now(), all });
    await this.witness?.saw(page, all);
    return render(all, this.secrets, withBoxes);
  }

  async perform(page: Page, order: Order): Promise<Done> {
    const [began, measured]: [number, Measured] = [
      performance.now(),
      { selector: order.selector && shown(order.selector) },
    ];
    const report = (outcome: Pick<RunStep, "status" | "error">): void =>
      this.witness?.did(began, {
        action: order.action,
        durationMs: performance.now() - began,
        url: order.action === "navigate" ? order.url : undefined,
        pressed:
          order.action === "key" && outcome.status === "passed" && !isCharacter(order.key) ? order.key : undefined,
        ...measured,
        ...outcome,
      });
    try {
      const done = await this.carryOut(page, order, measured);
      report({ status: "passed" });
      return done;
    } catch (error) {
      // Playwright's further lines repeat what was typed, and an unknown key may be a password.
      const reason = reasonOf(error).replace(/Unknown key: .*/, "there is no key of that name");
      report({ status: "failed", error: reason });
      throw error instanceof SelectorError ? error : new Error(reason, { cause: error });
    }
  }

  private readonly timed: Timed = (cause, work) => this.witness?.timed(cause, work) ?? work();

  private async carryOut(page: Page, order: Order, measured: Measured): Promise<Done> {
    const { ref, x, y, ...rest } = order;
    const timeout = order.timeoutMs ?? TIMEOUT_MS;
    if (rest.action === "wait")
      return this.timed("toolWait", () => wait(page, rest, timeout)).then(() => ({ page, action: rest }));
    if (rest.action === "navigate") {
      const url = this.addressOf(page, rest.url);
      await settling(page, this.timed, () => this.timed("navigation", () => page.goto(url, { timeout })));
      return { page, action: { action: "navigate", url } };
    }
    const point = x === undefined || y === undefined ? undefined : { x, y };
    const target = await this.aim(
      page,
      { ...order, ref: ref ?? (point && controlAt(this.views.get(page)?.all ?? [], point)?.ref) },
      measured,
    );
    const { secretName } = target?.facts ?? {};
    if (secretName && rest.action === "fill") this.secrets.add(rest.text);
    await settling(page, this.timed, async () => {
      if (point) await page.mouse.click(point.x, point.y);
      else if (rest.action === "key" && !target) await page.keyboard.press(rest.key);
      else if (target) await act(target.locator, rest, timeout);
    });
    measured.point = point;
    const selector = target?.selector ?? { css: "body" };
    return { page, secretName, action: (target || rest.action !== "key" ? { ...rest, selector } : rest) as Action };
  }

  /** Finds the element, and notes where the agent saw it and where it is now. */
  private async aim(page: Page, order: Order, measured: Measured): Promise<Target | undefined> {
    const { ref, selector, x, timeoutMs = TIMEOUT_MS } = order;
    const view = this.views.get(page);
    let locator: Locator;
    if (ref !== undefined) {
      const seen = view?.all.find((it) => it.ref === ref);
      if (!seen) throw new Error(`the last snapshot has no ref ${ref}; take a new one`);
      Object.assign(measured, { perceivedAtMs: view?.at, perceived: seen.box });
      locator = page.getByRef(ref);
      if ((await locator.count().catch(() => 0)) === 0) {
        if (x !== undefined) return undefined;
        throw new Error(`the element ${ref} has gone; take a new snapshot`);
      }
    } else if (selector) {
      locator = await this.timed("toolWait", () => findOne(page, selector, timeoutMs));
      Object.assign(measured, {
        perceivedAtMs: performance.now(),
        perceived: (await locator.boundingBox()) ?? undefined,
      });
    } else if (order.action === "key") {
      locator = page.locator(":focus").last();
      if ((await locator.count()) === 0) return undefined;
    } else if (x !== undefined) {
      return undefined;
    } else {
      throw new Error(`${order.action} needs a ref or a selector`);
    }
    const target = await describe(page, locator, { masked: this.witness?.masked });
    measured.selector = shown(target.selector);
    if (measured.perceived) measured.acted = (await locator.boundingBox()) ?? undefined;
    return target;
  }

  private addressOf(page: Page, given: string): string {
    const url = URL.canParse(given, page.url()) ? new URL(given, page.url()) : undefined;
    if (!url || !(/^https?:$/.test(url.protocol) || url.href === "about:blank"))
      throw new Error("url: must be an http or https address");
    this.witness?.admit(url.href);
    return url.href;
  }
}

async function act(locator: Locator, order: Order, timeout: number): Promise<void> {
  if (order.action === "click") await locator.click({ timeout });
  if (order.action === "fill") await locator.fill(order.text, { timeout });
  if (order.action === "select") await locator.selectOption(order.value, { timeout });
  if (order.action === "key") await locator.press(order.key, { timeout });
}

async function wait(page: Page, order: Extract<Action, { action: "wait" }>, timeout: number): Promise<void> {
  const { text, textGone, selector, url, timeMs } = order;
  const visible = (text: string): Locator => page.getByText(text).filter({ visible: true }).first();
  const until = (what: string, work: Promise<unknown>): Promise<unknown> =>
    work.catch((cause) => {
      throw new Error(cause.name === "TimeoutError" ? `after ${timeout} ms, ${what}` : messageOf(cause), {
        cause,
      });
    });
  if (timeMs) await sleep(timeMs, undefined, { ref: false });
  if (url)
    await until(
      `the address lacks ${JSON.stringify(url)}`,
      page.waitForURL(({ href }) => href.includes(url), { timeout }),
    );
  if (text) await until(`${JSON.stringify(text)} is not visible`, visible(text).waitFor({ timeout }));
  if (textGone)
    await until(
      `${JSON.stringify(textGone)} is still visible`,
      visible(textGone).waitFor({ state: "hidden", timeout }),
    );
  if (selector) await findOne(page, selector, timeout);
  if (selector) await until(`${shown(selector)} is not visible`, locate(page, selector).waitFor({ timeout }));
}
