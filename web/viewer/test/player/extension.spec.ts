// The player by itself, on a page of a real extension.

import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Recording } from "@playhead/recording";
import { chromiumFlags, findChromium, pageEvents, recordingOf } from "@playhead/testing";
import { chromium, expect, type Page, test as base } from "@playwright/test";
import { build } from "vite";
import { Player } from "./fixtures";
import { hostileRecording, ran } from "./hostile";
import { listen } from "./listeners";
import { type ColourVideo, colourVideo } from "./video";

const SOURCE = fileURLToPath(new URL("extension", import.meta.url));

const test = base.extend<{ reviewPage: Page }, { unpacked: string }>({
  unpacked: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const outDir = await mkdtemp(join(tmpdir(), "playhead-extension-"));
      await build({ root: SOURCE, configFile: false, logLevel: "error", build: { outDir, target: "chrome123" } });
      await cp(join(SOURCE, "manifest.json"), join(outDir, "manifest.json"));
      // It only tells the extension's address.
      await writeFile(join(outDir, "worker.js"), "");
      await use(outDir);
      await rm(outDir, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  reviewPage: async ({ unpacked }, use) => {
    const args = [...chromiumFlags, `--disable-extensions-except=${unpacked}`, `--load-extension=${unpacked}`];
    const context = await chromium.launchPersistentContext("", { executablePath: findChromium(), args });
    const errors: Error[] = [];
    context.on("weberror", (failure) => errors.push(failure.error()));
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
    const page = await context.newPage();
    await page.goto(new URL("index.html", worker.url()).href);
    await use(page);
    await context.close();
    expect(errors, "uncaught errors in the page").toEqual([]);
  },
});

async function review(page: Page, recording: Recording, video?: ColourVideo): Promise<void> {
  const bytes = video && { bytes: [...video.webm], durationMs: video.durationMs };
  await page.evaluate(`review(${JSON.stringify(recording)}, ${JSON.stringify(bytes)})`);
}

async function saveFrame(page: Page, player: Player): Promise<object> {
  await player.button("Save frame").click();
  await expect.poll(() => page.evaluate("saved.length")).toBe(1);
  return page.evaluate(`(async ({ image, ...times }) => {
    const { width, height } = await createImageBitmap(image);
    return { ...times, width, height };
  })(saved.pop())`);
}

test("on an extension's page, a hostile recording runs nothing and sends nothing", async ({ reviewPage: page }) => {
  await using remote = await listen();
  const player = new Player(page);
  await review(page, hostileRecording({ origins: [remote.url], hinted: remote.url }));
  await player.button("Play").click();
  await expect(page.getByRole("timer")).toHaveText("0:02.5 / 0:02.5");
  await expect(player.replay.getByRole("heading", { name: "Changed" })).toBeVisible();
  expect(await saveFrame(page, player)).toEqual({ medium: "replay", atMs: 2500, width: 800, height: 600 });
  await expect(player.button("No redaction report")).toBeVisible();
  await expect(player.button("Copy link to moment")).toBeHidden();
  expect(await page.evaluate(ran)).toEqual([]);
  expect(remote.connections).toBe(0);

  // The page's own policy would have let a request through.
  await page.evaluate((src) => void Object.assign(new Image(), { src }), `${remote.url}/control`);
  await expect.poll(() => remote.paths).toEqual(["/control"]);
});

test("a local video plays there, and a frame of either kind has its video time", async ({
  reviewPage: page,
  browser,
}) => {
  const player = new Player(page);
  const fields = { mode: "video", durationMs: 4800, video: { assetId: "", offsetMs: -1000 } } as const;
  await review(page, recordingOf(pageEvents("Cart"), fields), await colourVideo(browser));
  await player.seek(2500);
  expect(await saveFrame(page, player)).toEqual({
    medium: "video",
    atMs: 2500,
    videoTimeMs: 1500,
    width: 320,
    height: 180,
  });

  await player.button("DOM replay").click();
  await expect(player.replay.getByRole("heading")).toHaveText("Cart");
  expect(await saveFrame(page, player)).toEqual({
    medium: "replay",
    atMs: 2500,
    videoTimeMs: 1500,
    width: 1280,
    height: 720,
  });
});
