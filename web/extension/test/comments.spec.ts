import { coloursOf, coverageOf, dataOf, expect, framesOf, sequenceOf, snapshotsOf, test } from "./harness";

test("a screenshot comment reaches the thread as a point, without the time of writing it", async ({
  chrome,
  tester,
  site,
}) => {
  const home = await site();
  const page = await chrome.open(`${home}/red`);
  const before = Date.now();
  await tester.start(page, "video");
  await tester.film("red");
  const editor = await tester.openEditor(page);
  const writingFrom = Date.now();
  await editor.getByLabel("Comment", { exact: true }).pressSequentially("<b>Too red</b>", { delay: 200 });
  const writingMs = Date.now() - writingFrom;
  await tester.clickAway(editor, "Save");
  await tester.film("red");
  await tester.comment(page, "Second thoughts", "Cancel");
  await tester.film("red");
  await page.goto(`${home}/blue`);
  await tester.film("blue");
  const review = await tester.stop(page);
  const wholeMs = Date.now() - before;
  await expect(review.getByRole("region", { name: "Frames and comments" })).toContainText("<b>Too red</b>");
  const { thread, recording } = await tester.send(review);

  expect(recording.durationMs).toBeLessThan(wholeMs - writingMs);
  const [point, ...others] = thread.context.annotations ?? [];
  expect([point?.body, others]).toEqual(["<b>Too red</b>", []]);
  expect(point?.anchor.screenshotPoint).toEqual({ x: expect.closeTo(0.75), y: expect.closeTo(0.25) });
  expect(dataOf(recording, "activity", { action: "annotation" })).toMatchObject([{ annotationId: point?.id }]);
  expect(dataOf(recording, "activity", { action: "input" })).toEqual([]);
  expect(snapshotsOf(recording)).toHaveLength(4);
  const [video, image] = thread.assets;
  expect(image?.recordingFrame?.annotationId).toBe(point?.id);
  // The middle is where the editor was, and the lower left where the dock was.
  expect(
    await coloursOf(review, await tester.download(image), [
      [0.5, 0.5],
      [0.1, 0.93],
    ]),
  ).toEqual(["red", "red"]);
  expect(sequenceOf(await framesOf(review, await tester.download(video)))).toEqual(["red", "blue"]);
});

test("a comment leaves a paused capture paused, and a navigation closes an unfinished one", async ({
  chrome,
  tester,
  site,
}) => {
  const home = await site();
  const page = await chrome.open(`${home}/red`);
  await tester.start(page, "session");
  await tester.press(page, "Pause");
  await tester.comment(page, "In a pause");
  await tester.press(page, "Resume");
  await (await tester.openEditor(page)).getByLabel("Comment", { exact: true }).fill("Unfinished");
  await page.goto(`${home}/blue`);
  await tester.tick(page);
  const { thread, recording } = await tester.send(await tester.stop(page));

  expect(thread.context.annotations?.map(({ body }) => body)).toEqual(["In a pause"]);
  expect(coverageOf(recording, "annotations")?.detail).toContain("the page was left");
});

test("a capture takes twenty comments", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "session");
  const dock = await tester.frame(page, "dock");
  const bodies = Array.from({ length: 20 }, (_, index) => `Point ${index + 1}`);
  for (const body of bodies) await tester.comment(page, body);
  await page.getByRole("heading").click({ button: "right" });
  await expect(dock.getByRole("status")).toContainText("A capture takes 20 comments.");
  const { thread } = await tester.send(await tester.stop(page));
  expect(thread.context.annotations?.map(({ body }) => body)).toEqual(bodies);
});
