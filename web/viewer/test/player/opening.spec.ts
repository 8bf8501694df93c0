import { pageEvents, recordingOf } from "@playhead/testing";
import type { Page } from "@playwright/test";
import { logged } from "../evidence";
import { expect, test } from "./fixtures";

function largeRecording() {
  const logs = Array.from({ length: 5000 }, (_, index) => logged(400 + index, "log", `line ${index}`));
  return recordingOf([...pageEvents("Cart", [[300, "Paying"]]), ...logs], { durationMs: 60_000 });
}

/** Gives the function that lets it come. */
async function holdBackTheWhole(page: Page, status?: number) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const json = { ok: false, error: { code: "NOT_FOUND", message: "It was erased meanwhile." } };
  await page.route("**/api/recordings.get", (route) =>
    released.then(() => (status ? route.fulfill({ status, json }) : route.continue())),
  );
  return release;
}

test.beforeEach(({ signIn }) => signIn());

test("a large recording shows its first frame before the rest comes", async ({ page, player, server, projectId }) => {
  const { recordingId } = await server.admin.upload(largeRecording(), { projectId });
  const release = await holdBackTheWhole(page);
  await page.goto(`/recordings/${recordingId}`);
  const heading = player.replay.locator("h1");
  await expect(heading).toHaveText("Cart");
  const shown = await heading.elementHandle();
  await expect(page.getByText("Reading events…")).toBeVisible();
  await page.keyboard.press("Space");

  release();
  await expect(player.tab("Everything")).toBeVisible();
  await player.button("Play").click();
  await expect(heading).toHaveText("Paying");
  expect(await shown?.textContent(), "the page is not built again").toBe("Paying");
});

test("an opening gives way to the error of the whole", async ({ page, player, server, projectId }) => {
  const { recordingId } = await server.admin.upload(largeRecording(), { projectId });
  const release = await holdBackTheWhole(page, 404);
  await page.goto(`/recordings/${recordingId}`);
  await expect(player.replay.locator("h1")).toHaveText("Cart");
  release();
  await expect(page.getByText("It was erased meanwhile.")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(0);
});
