import type { Page } from "@playwright/test";
import type { CaptureRecord } from "../src/storage/database";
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
import type { Chrome } from "./harness/browser";
import type { Shot } from "./harness/camera";

/** Leaves room for a handle's step and for the shortest part. */
const COLOUR_MS = 400;

/** Tells when the first frame of a colour was taken, on the recording's clock. It must be after every pause. */
async function firstFrames(chrome: Chrome, shots: Shot[]) {
  const [{ state }] = (await chrome.stored("captures")) as [CaptureRecord];
  const pausedMs = state.pauses.reduce((sum, { from, to }) => sum + Number(to) - from, 0);
  return (colour: string) => Number(shots.find((it) => it.colour === colour)?.time) - state.startedAt - pausedMs;
}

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
  let shots: Shot[] = [];
  for (const colour of ["red", "lime", "yellow", "blue"]) {
    await paint(page, colour);
    shots = await tester.film(colour, COLOUR_MS);
  }
  const review = await tester.stop(page);
  const filmedAt = await firstFrames(chrome, shots);
  const [limeMs, blueMs, yellowMs] = [
    await seekToLog(review, "now lime"),
    await seekToLog(review, "now blue"),
    await seekToLog(review, "now yellow"),
  ];
  await review.getByRole("button", { name: "Save frame" }).click();
  await expect(review.getByRole("img", { name: /^Frame at/ })).toBeVisible();
  await review.getByRole("button", { name: "Edit video" }).click();
  await expect(review.getByRole("button", { name: "Send", exact: true })).toBeDisabled();
  await review.getByRole("button", { name: "Cut at playhead" }).click();
  // A colour's message and its first frame are apart, the more so on a busy machine.
  await moveHandle(review, "End of part 1", Math.min(yellowMs, filmedAt("yellow")) - 10);
  await moveHandle(review, "Start of part 2", Math.max(blueMs, filmedAt("blue")) + 110);
  await moveHandle(review, "Start of part 1", Math.min(limeMs, filmedAt("lime")) - 10);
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
  await tester.film("red");
  await tester.film("red");
  const review = await tester.stop(page);
  await review.getByRole("button", { name: "Save frame" }).click();
  await expect(review.getByRole("img", { name: /^Frame at/ })).toBeVisible();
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
  await tester.film("red");
  await tester.press(page, "Pause");
  await paint(page, "yellow");
  await tester.showCamera("yellow");
  await paint(page, "blue");
  await tester.showCamera("blue");
  await tester.press(page, "Resume");
  const shots = await tester.film("blue");
  const review = await tester.stop(page);
  const filmedAt = await firstFrames(chrome, shots);
  const { thread, recording } = await tester.send(review);

  const frames = await framesOf(review, await tester.download(thread.assets[0]));
  expect(sequenceOf(frames)).toEqual(["red", "blue"]);
  // This holds however short the pause was.
  expect(frames.find(({ colours }) => colours[0] === "blue")?.ms).toBeCloseTo(filmedAt("blue"), -1);
  expect(JSON.stringify(recording)).not.toContain("yellow");
  expect(snapshotsOf(recording)).toHaveLength(2);
  expect(thread.assets[0]?.durationMs).toBeCloseTo(recording.durationMs, -3);
});

test("Discard leaves nothing, here or on the server", async ({ chrome, tester, relay, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  await tester.film();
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
