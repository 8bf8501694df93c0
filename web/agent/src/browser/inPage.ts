// Calls into `src/page/inspect.ts`, without leaving anything in the page.

import { setTimeout as sleep } from "node:timers/promises";
import { bundleForPage } from "@playhead/capture/bundle";
import type { ElementHandle, JSHandle, Page } from "playwright-core";
import type * as Inspect from "../page/inspect";

const PATIENCE_MS = 15_000;

const script = (): Promise<string> => bundleForPage(new URL("../page/inspect.ts", import.meta.url));

/** Playwright waits for ever on a page that is stuck in a loop. */
export function inTime<T>(work: Promise<T>, patienceMs: number = PATIENCE_MS): Promise<T> {
  const late = sleep(patienceMs, undefined, { ref: false }).then(() =>
    Promise.reject(new Error("the page does not answer")),
  );
  return Promise.race([work, late]);
}

export async function inspect(element: ElementHandle, masked?: string): Promise<Inspect.Facts> {
  const frame = await element.ownerFrame();
  if (!frame) throw new Error("the element has gone");
  const module = (await inTime(frame.evaluateHandle(await script()))) as JSHandle<typeof Inspect>;
  const facts = module.evaluate((it, [node, css]) => it.inspect(node as Element, css), [element, masked] as const);
  return inTime(facts).finally(() => void module.dispose().catch(() => {}));
}

export async function untilQuiet(page: Page): Promise<void> {
  await inTime(page.evaluate(`${await script()}.untilQuiet()`));
}
