import { pageEvents, recordingOf } from "@playhead/testing";
import type { Page } from "@playwright/test";
import { logged } from "../evidence";
import { expect, expectAccessible, test } from "./fixtures";
import { COLOURS, colourVideo } from "./video";

const [RED, GREEN, BLUE, YELLOW] = COLOURS;

/** Compression moves a colour a little. */
function pure(colour: number[]): number[] {
  return colour.map((value) => (value > 127 ? 255 : 0));
}

async function expectColour(page: Page, colour: number[]): Promise<void> {
  const shown = () =>
    page.locator(".stage video").evaluate((video: HTMLVideoElement) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context?.drawImage(video, 0, 0, 1, 1);
      return [...(context?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? [])];
    });
  await expect.poll(async () => pure(await shown())).toEqual(colour);
}

test("video and DOM replay share the playhead and one seek bar", async ({ page, browser, player, open }) => {
  const events = [...pageEvents("Cart", [[2000, "Paying"]]), logged(2500, "error", "Declined")];
  const fields = { durationMs: 4800, video: { assetId: "", offsetMs: -1000 } };
  await open(recordingOf(events, fields), { video: await colourVideo(browser) });
  await expect(player.slider).toHaveValue("1000");
  await expectColour(page, RED);
  await expect(player.stage.locator("video")).toHaveJSProperty("controls", false);
  await expect(player.screen.getByRole("slider")).toHaveCount(1);

  await player.rows.last().click();
  await expectColour(page, GREEN);
  expect((await player.savedColours([160, 90])).map(pure)).toEqual([GREEN]);
  await expectAccessible(page);
  await player.button("DOM replay").click();
  await expect(player.replay.getByRole("heading")).toHaveText("Paying");

  await player.button("Video").click();
  await expectColour(page, GREEN);
  await player.stage.click();
  await expect(page.getByRole("timer")).toHaveText("0:04.8 / 0:04.8");
  await expectColour(page, YELLOW);
  await player.seek(500);
  await expect(player.stage).toContainText("The video has no frame from 0:00.0 to 0:01.0.");
});

test("a gap in an edited video is labelled, and played through", async ({ page, browser, player, open }) => {
  const segments = [
    { sourceStartMs: 0, sourceEndMs: 2000, outputStartMs: 0 },
    { sourceStartMs: 5000, sourceEndMs: 6700, outputStartMs: 2000 },
  ];
  const fields = { durationMs: 6700, video: { assetId: "", offsetMs: 0, segments } };
  await open(recordingOf([logged(5500, "log", "Resumed")], fields), { video: await colourVideo(browser) });
  await player.rows.last().click();
  await expectColour(page, BLUE);

  await player.seek(4500);
  await expect(player.stage).toContainText("Video gapThe video has no frame from 0:02.0 to 0:05.0.");
  await expect(player.stage.locator("video")).toBeHidden();
  await expect(player.button("Save frame")).toBeDisabled();
  await player.button("Play").click();
  await expect(page.getByRole("timer")).toHaveText("0:06.7 / 0:06.7");
  await expect(player.stage.locator("video")).toBeVisible();
  await expectColour(page, YELLOW);
});

test("a video that cannot be decoded says so, and the rest works", async ({ browser, player, open }) => {
  const { webm, durationMs } = await colourVideo(browser);
  const recording = recordingOf([...pageEvents("Cart"), logged(500, "log", "Ready")]);
  const mislabelled = Buffer.from(webm.toString("latin1").replace("V_VP8", "V_VP9"), "latin1");
  await open(recording, { video: { webm: mislabelled, durationMs } });
  await expect(player.stage).toContainText("The video cannot be played");
  await player.rows.last().click();
  await expect(player.details).toContainText("Ready");
  await player.button("DOM replay").click();
  await expect(player.replay.getByRole("heading")).toHaveText("Cart");
});
