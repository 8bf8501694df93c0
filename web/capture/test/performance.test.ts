import { expect, test } from "vitest";
import { dataOf, recordingPage, useBrowser } from "./harness";

useBrowser();

const positive = expect.toSatisfy((value) => value > 0);
const timing = { phase: "timing", url: null, durationMs: expect.any(Number), startTime: positive, status: null };

test("a load gives both navigation forms and its paints, even if it came before the start", async () => {
  const { url, stop, seen } = await recordingPage('<h1 id="top">A large heading</h1>');
  await seen("performance", { entryType: "largest-contentful-paint" });
  await seen("performance", { name: "first-contentful-paint" });

  const recording = await stop();
  const load = { phase: "timing", entryType: "navigation", name: `${url}/`, durationMs: positive };
  expect(dataOf(recording, "performance", { entryType: "navigation" })).toStrictEqual([
    { ...load, url: null, startTime: 0, status: 200 },
    {
      ...load,
      domContentLoadedMs: positive,
      loadEventMs: positive,
      responseStartMs: positive,
      responseEndMs: positive,
      transferSize: positive,
    },
  ]);
  expect(dataOf(recording, "performance", { entryType: "paint" })).toStrictEqual([
    { ...timing, entryType: "paint", name: "first-paint" },
    { ...timing, entryType: "paint", name: "first-contentful-paint" },
  ]);
  const element = { tag: "H1", id: "top", label: "A large heading" };
  expect(dataOf(recording, "performance", { entryType: "largest-contentful-paint" })).toStrictEqual([
    { ...timing, entryType: "largest-contentful-paint", name: "", size: positive, element },
  ]);
  expect(recording.events[0].data).toStrictEqual({ action: "document-start", url: `${url}/` });
});

test("a layout shift has its score and both rectangles", async () => {
  const { page, stop, seen } = await recordingPage(
    '<body style="margin: 0"><div id="gap"></div><div id="box" style="width: 500px; height: 100px; background: red">Box</div>',
  );
  await seen("performance", { name: "first-contentful-paint" });
  await page.evaluate("gap.style.height = '200px'");
  await seen("performance", { entryType: "layout-shift" });

  const box = { x: 0, width: 500, height: 100 };
  const element = { tag: "DIV", id: "box", label: "Box" };
  expect(dataOf(await stop(), "performance", { entryType: "layout-shift" })).toStrictEqual([
    {
      ...timing,
      entryType: "layout-shift",
      name: "",
      // A sixth of the viewport is touched, and the box moves by a fifth of its longer side.
      value: expect.closeTo(1 / 30, 4),
      hadRecentInput: expect.any(Boolean),
      sources: [{ element, previousRect: { ...box, y: 0 }, currentRect: { ...box, y: 200 } }],
    },
  ]);
});

test("a slow click is an interaction and a long task", async () => {
  const { page, stop, seen } = await recordingPage(
    '<button onclick="for (const end = performance.now() + 150; performance.now() < end; );">Think</button>',
  );
  await seen("performance", { name: "first-contentful-paint" });
  await page.click("button");
  const slow = { durationMs: expect.toSatisfy((ms) => ms >= 140) };
  await seen("performance", { entryType: "event", ...slow });
  await seen("performance", { entryType: "longtask", ...slow });

  const recording = await stop();
  expect(dataOf(recording, "performance", { entryType: "event", ...slow })[0]).toStrictEqual({
    ...timing,
    entryType: "event",
    name: expect.stringMatching(/^(pointerdown|pointerup|click)$/),
    interactionId: positive,
    processingStart: positive,
    processingEnd: positive,
    element: { tag: "BUTTON", label: "Think" },
  });
  expect(dataOf(recording, "performance", { entryType: "longtask", ...slow })).toContainEqual({
    ...timing,
    entryType: "longtask",
    name: "self",
  });
});
