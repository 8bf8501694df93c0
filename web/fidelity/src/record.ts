import type { record } from "@rrweb/record";
import type { eventWithTime } from "@rrweb/types";
import type { Browser } from "playwright-core";
import { addRrwebPackage, settle, withPage } from "./browser";
import { withSite } from "./site";
import { openShop, steps } from "./visit";

declare const rrwebRecord: { record: typeof record };

export interface Recording {
  events: eventWithTime[];
  /** For each step, a time after its events and before the next step's, from the first event. */
  stepOffsetsMs: number[];
}

/** Records a visit to the shop with rrweb's own masking off, so that only Playhead masks. */
export function recordVisit(browser: Browser): Promise<Recording> {
  return withSite((url) =>
    withPage(browser, async (page) => {
      await openShop(page, url);
      await addRrwebPackage(page, "record");
      const log = await page.evaluateHandle(() => {
        const emitted: eventWithTime[] = [];
        rrwebRecord.record({ emit: (event) => emitted.push(event), maskInputOptions: { password: false } });
        return emitted;
      });

      const stepTimes: number[] = [];
      for (const step of steps) {
        await step.act(page);
        await settle(page);
        stepTimes.push(await page.evaluate(() => Date.now()));
        await settle(page);
      }

      const events: eventWithTime[] = JSON.parse(await log.evaluate((emitted) => JSON.stringify(emitted)));
      const [first] = events;
      if (!first) throw new Error("rrweb recorded nothing");
      return { events, stepOffsetsMs: stepTimes.map((time) => time - first.timestamp) };
    }),
  );
}
