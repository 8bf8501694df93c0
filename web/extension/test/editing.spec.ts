import type { Page } from "@playwright/test";
import {
  coloursOf,
  coverageOf,
  expect,
  expectAccessible,
  framesOf,
  logsOf,
  paint,
  sequenceOf,
  snapshotsOf,
  test,
} from "./harness";

/** Moves a trim handle by keys, to within a tenth of a second before the time. */
async function moveHandle(review: Page, name: string, toMs: number) {
  const handle = review.getByRole("slider", { name });
  const stepsLeft = async () => Math.floor((toMs - Number(await handle.getAttribute("aria-valuenow"))) / 100);
  for (let steps = await stepsLeft(); steps !== 0; steps = await stepsLeft()) {
    await handle.press(`${Math.abs(steps) >= 10 ? "Shift+" : ""}${steps > 0 ? "ArrowRight" : "ArrowLeft"}`);
  }
}

async function dragAcross(review: Page, name: string, [left, top, right, bottom]: [number, number, number, number]) {
  const { x, y, width, height } = await review
    .getByRole("group", { name })
    .evaluate((it) => it.getBoundingClientRect().toJSON());
  await review.mouse.move(x + left * width, y + top * height);
  await review.mouse.down();
  await review.mouse.move(x + right * width, y + bottom * height, { steps: 3 });
  await review.mouse.up();
}

async function seekToLog(review: Page, text: string): Promise<number> {
  await review.getByText("All events").click();
  await review.getByRole("list", { name: "Events" }).getByText(text).click();
  return Number(await review.getByRole("slider", { name: "Seek" }).inputValue());
}

test("trimming removes the video, the events and the frames outside what is kept", async ({
  chrome,
  tester,
  relay,
  site,
}) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  for (const colour of ["red", "lime", "yellow", "blue"]) {
    await paint(page, colour);
    await tester.film(page, 1);
  }
  const review = await tester.stop(page);
  const [limeMs, blueMs, yellowMs] = [
    await seekToLog(review, "now lime"),
    await seekToLog(review, "now blue"),
    await seekToLog(review, "now yellow"),
  ];
  await review.getByRole("button", { name: "Save frame" }).click();
  await review.getByRole("button", { name: "Edit video" }).click();
  await expect(review.getByRole("button", { name: "Send", exact: true })).toBeDisabled();
  await review.getByRole("button", { name: "Cut at playhead" }).click();
  await moveHandle(review, "End of part 1", yellowMs - 200);
  await moveHandle(review, "Start of part 2", blueMs + 700);
  await moveHandle(review, "Start of part 1", limeMs - 200);
  await expectAccessible(review);
  await review.getByRole("button", { name: "Apply edits" }).click();
  await expect(review.getByText("Outside the video, so not sent")).toBeVisible();
  const { thread, recording } = await tester.send(review);

  expect(logsOf(recording)).toEqual(["now lime"]);
  expect(Buffer.concat(relay.seen.map(({ body }) => body)).toString()).not.toMatch(/now (red|yellow|blue)/);
  expect([snapshotsOf(recording), coverageOf(recording, "replay")?.status]).toEqual([[], "unavailable"]);
  expect(thread.assets.map(({ rendition }) => rendition)).toEqual(["tabVideo"]);
  const frames = await framesOf(review, await tester.download(thread.assets[0]));
  expect(sequenceOf(frames)).toEqual(["red", "lime", "blue"]);
  const [, second] = recording.video?.segments ?? [];
  expect(frames.find(({ colours }) => colours[0] === "blue")?.ms).toBeCloseTo(second?.outputStartMs ?? NaN, -1);
});

test("a box blacks out every frame of the video, and the saved frames", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  await tester.film(page, 1);
  const review = await tester.stop(page);
  await review.getByRole("button", { name: "Save frame" }).click();
  await review.getByRole("button", { name: "Edit video" }).click();
  await dragAcross(review, "Areas to black out", [0.6, 0.2, 0.9, 0.5]);
  await review.getByRole("button", { name: "Apply edits" }).click();
  await review.reload();
  await expect(review.getByText("1 area blacked out")).toBeVisible();
  const { thread, recording } = await tester.send(review);

  const places: [number, number][] = [
    [0.62, 0.22],
    [0.88, 0.48],
    [0.55, 0.35],
    [0.75, 0.55],
  ];
  const expected = ["black", "black", "red", "red"];
  const frames = await framesOf(review, await tester.download(thread.assets[0]), places);
  expect(frames.length).toBeGreaterThan(1);
  expect(frames.map(({ colours }) => colours)).toEqual(frames.map(() => expected));
  expect(await coloursOf(review, await tester.download(thread.assets[1]), places)).toEqual(expected);
  expect(snapshotsOf(recording)).toEqual([]);
});

test("a pause leaves its time, pictures and events out", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  await tester.film(page, 0);
  await tester.press(page, "Pause");
  await paint(page, "yellow");
  await page.waitForTimeout(1500);
  await paint(page, "blue");
  await page.waitForTimeout(500);
  await tester.press(page, "Resume");
  await tester.film(page, 1);
  const review = await tester.stop(page);
  const { thread, recording } = await tester.send(review);

  expect(sequenceOf(await framesOf(review, await tester.download(thread.assets[0])))).toEqual(["red", "blue"]);
  expect(JSON.stringify(recording)).not.toContain("yellow");
  expect(snapshotsOf(recording)).toHaveLength(2);
  expect(thread.assets[0]?.durationMs).toBeCloseTo(recording.durationMs, -3);
});

test("Discard leaves nothing, here or on the server", async ({ chrome, tester, relay, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  await tester.film(page, 0);
  const review = await tester.stop(page);
  await review.getByRole("button", { name: "Save frame" }).click();
  await expect(review.getByRole("img", { name: /^Frame at/ })).toBeVisible();
  await review.getByLabel("What went wrong?").fill("Never mind");
  const storesInUse = () =>
    review.evaluate(async () => {
      const result = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open("playhead"));
      const names = [...database.objectStoreNames];
      const counts = await Promise.all(
        names.map((name) => result(database.transaction(name).objectStore(name).count())),
      );
      return names.filter((_, index) => counts[index]);
    });
  await expect.poll(storesInUse).toEqual(["captures", "drafts", "events", "packets", "stills"]);
  await review.getByRole("button", { name: "Discard", exact: true }).click();
  await review.getByRole("button", { name: "Discard for good" }).click();
  await expect(review.getByRole("heading", { name: "Discarded" })).toBeVisible();

  expect(await storesInUse()).toEqual([]);
  expect(relay.seen.map(({ path }) => path)).toEqual(["/api/auth.me", "/api/projects.list"]);
});
