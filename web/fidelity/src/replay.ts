import type { Replayer } from "@rrweb/replay";
import type { eventWithTime } from "@rrweb/types";
import type { Browser } from "playwright-core";
import { addRrwebPackage, settle, withPage } from "./browser";
import { observe } from "./observe";
import type { Scene } from "./scene";

declare const rrwebReplay: { Replayer: typeof Replayer };

export interface Playback {
  scenes: Scene[];
  warnings: string[];
}

/** Seeks through `events` in rrweb's player, and looks at the page at each offset. */
export function play(browser: Browser, events: eventWithTime[], offsetsMs: number[]): Promise<Playback> {
  return withPage(browser, async (page) => {
    const warnings: string[] = [];
    page.on("pageerror", (error) => warnings.push(error.message));
    page.on("console", (message) => {
      if (["warning", "log"].includes(message.type())) warnings.push(message.text());
    });

    await page.setContent("<!doctype html><body></body>");
    await addRrwebPackage(page, "replay");
    // Without `showDebug` the player is silent about most events whose node it cannot find.
    const player = await page.evaluateHandle(
      (json) => new rrwebReplay.Replayer(JSON.parse(json), { showWarning: true, showDebug: true, mouseTail: false }),
      JSON.stringify(events),
    );
    await settle(page);

    const scenes: Scene[] = [];
    for (const offset of offsetsMs) {
      await player.evaluate((replayer, at) => replayer.pause(at), offset);
      await settle(page);
      const root = await player.evaluateHandle(({ iframe }) => {
        if (!iframe.contentDocument) throw new Error("the player has no document");
        return iframe.contentDocument.documentElement;
      });
      scenes.push(await root.evaluate(observe));
    }
    return { scenes, warnings };
  });
}
