// Records visits to real pages with Playhead's capture, as the seeds of the pipeline benchmark's workload.
//
//     tsx main.ts FOLDER

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Hand } from "../../web/capture/scripts/hand";
import { startCapture } from "../../web/capture/src/playwright";
import { startShop } from "../../web/shop/src";
import { launchChromium } from "../../web/testing/src";
import { serveApps } from "./apps";
import { Chance } from "./chance";
import { Visitor } from "./visits";

const VISIT_SECONDS = [25, 45, 70];
const SITES = ["grid", "editor", "calendar", "shop"] as const;

const folder = process.argv[2];
if (!folder) throw new Error("give the folder to write the recordings to");
await mkdir(folder, { recursive: true });
const [apps, shop, browser] = await Promise.all([serveApps(new Chance(1)), startShop(), launchChromium()]);

async function visit(site: (typeof SITES)[number], seconds: number, file: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(site === "shop" ? shop.url : `${apps.url}/${site}`, { waitUntil: "networkidle" });
  const capture = await startCapture(page, { privacy: { maskInputs: false, networkBodies: true } });
  const chance = new Chance(seconds * 7919);
  const visitor = new Visitor(page, new Hand(page), chance);
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(300 + chance.below(1500))) {
    await visitor[site]();
  }
  await writeFile(file, JSON.stringify(await capture.stop()));
  await page.close();
}

try {
  for (const seconds of VISIT_SECONDS) {
    await Promise.all(SITES.map((site) => visit(site, seconds, join(folder, `${site}-${seconds}.json`))));
  }
} finally {
  await Promise.all([browser.close(), apps.stop(), shop.stop()]);
}
