// From a selector to one element, and from an element to a selector that will find it again.

import type { ElementHandle, Frame, Locator, Page } from "playwright-core";
import type { Facts } from "../page/inspect";
import { inspect } from "./inPage";
import { isControl, look, type Seen } from "./perception";
import { locate, type Selector, shown } from "./selector";

const CANDIDATES_SHOWN = 10;
const NO_ROLES = ["generic", "none", "presentation", "text"];

export interface Target {
  locator: Locator;
  facts: Facts;
  selector: Selector;
}

/** The first line says what failed. The rest is the page's text, for whoever mends the step. */
export class SelectorError extends Error {
  constructor(
    problem: string,
    readonly candidates: Selector[],
  ) {
    super(
      [
        problem,
        ...(candidates.length > 0 ? ["Candidates:"] : []),
        ...candidates.map((it) => `  ${JSON.stringify(it)}`),
      ].join("\n"),
    );
  }
}

export async function findOne(page: Page, selector: Selector, timeout: number): Promise<Locator> {
  const locator = locate(page, selector);
  await locator
    .first()
    .waitFor({ state: "attached", timeout })
    .catch((error) => {
      if (error.name !== "TimeoutError") throw error;
    });
  const matches = await locator.all();
  if (matches.length === 1) return locator;
  const all = await look(page);
  const near = matches.length > 0 ? matches : mostAlike(all, selector).map(({ ref = "" }) => page.getByRef(ref));
  const described = await Promise.allSettled(near.slice(0, CANDIDATES_SHOWN).map((it) => describe(page, it, { all })));
  const candidates = described.flatMap((it) => (it.status === "fulfilled" ? it.value.selector : []));
  throw new SelectorError(
    `${shown(selector)} matches ${matches.length > 0 ? `${matches.length} elements` : "nothing"}`,
    candidates,
  );
}

/** The selector is the first that matches this element alone: test id, role and name, label, CSS. */
export async function describe(
  page: Page,
  locator: Locator,
  { all, masked }: { all?: Seen[]; masked?: string },
): Promise<Target> {
  const element = await locator.elementHandle({ timeout: 2000 });
  try {
    const [facts, path] = await Promise.all([inspect(element, masked), framesAround(await element.ownerFrame())]);
    const frames = path.length > 0 ? { frames: path } : {};
    for await (const choice of choicesFor(facts, async () => all ?? look(page))) {
      const selector = { ...choice, ...frames };
      if (await findsOnly(locate(page, selector), element)) return { locator, facts, selector };
    }
    return { locator, facts, selector: { css: facts.css, ...frames } };
  } finally {
    await element.dispose();
  }
}

async function* choicesFor(
  { testId, label, box, isMasked }: Facts,
  seen: () => Promise<Seen[]>,
): AsyncGenerator<Selector> {
  if (testId) yield { testId };
  // A selector is stored, so it must not repeat a masked text.
  if (isMasked) return;
  const isThere = ({ ownBox }: Seen): boolean =>
    !!ownBox && Math.hypot(ownBox.x - box.x, ownBox.y - box.y, ownBox.width - box.width) < 2;
  for (const { role, name } of (await seen()).filter(isThere))
    if (name && !NO_ROLES.includes(role)) yield { role, name };
  if (label) yield { label };
}

async function findsOnly(locator: Locator, element: ElementHandle): Promise<boolean> {
  return locator.evaluateAll((found, wanted) => found.length === 1 && found[0] === wanted, element).catch(() => false);
}

async function framesAround(frame: Frame | null): Promise<string[]> {
  if (!frame?.parentFrame()) return [];
  return [...(await framesAround(frame.parentFrame())), (await inspect(await frame.frameElement())).css];
}

/** The controls that share the most words with the selector come first. */
function mostAlike(all: Seen[], selector: Selector): Seen[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const wanted = new Set(wordsOf(Object.values(selector).join(" ")));
  const score = ({ role, name }: Seen): number =>
    wordsOf(`${role} ${name ?? ""}`).filter((word) => wanted.has(word)).length;
  return all.filter(isControl).sort((one, other) => score(other) - score(one));
}
