import { expect, test } from "vitest";
import { ticksLost } from "../src/review/ticksLost";
import { parseTags } from "../src/send/tags";
import { cutAt, moveEnd, NO_EDITS, pixelsOf } from "../src/video/edits";
import { piecesOf } from "../src/video/timing";

const span = (fromMs: number, toMs: number) => ({ fromMs, toMs });

test("a handle stops at its neighbours, and at the ends it undoes the trim", () => {
  const two = { boxes: [], kept: [span(0, 3000), span(4000, 9000)] };
  expect(moveEnd(two, 0, "toMs", 5000, 9000).kept).toEqual([span(0, 3999), span(4000, 9000)]);
  expect(moveEnd(two, 1, "fromMs", Infinity, 9000).kept).toEqual([span(0, 3000), span(8800, 9000)]);
  const trimmed = moveEnd(NO_EDITS, 0, "fromMs", 500.4, 9000);
  expect(trimmed.kept).toEqual([span(500, 9000)]);
  expect(moveEnd(trimmed, 0, "fromMs", -Infinity, 9000).kept).toBeUndefined();
});

test("a cut needs room on both sides", () => {
  expect(cutAt(NO_EDITS, 2000, 9000)?.kept).toEqual([span(0, 2000), span(3000, 9000)]);
  expect(cutAt(NO_EDITS, 8500, 9000)?.kept).toEqual([span(0, 8500), span(8800, 9000)]);
  expect([cutAt(NO_EDITS, 100, 9000), cutAt(NO_EDITS, 8900, 9000)]).toEqual([undefined, undefined]);
});

test("a trim across a gap keeps the parts of both segments", () => {
  const segments = [
    { sourceStartMs: 0, sourceEndMs: 2000, outputStartMs: 0 },
    { sourceStartMs: 5000, sourceEndMs: 9000, outputStartMs: 2000 },
  ];
  expect(piecesOf(segments, 5000, [span(1500, 5500), span(7000, 9000)])).toEqual([
    { sourceStartMs: 1500, sourceEndMs: 2000, outputStartMs: 0, inputStartMs: 1500 },
    { sourceStartMs: 5000, sourceEndMs: 5500, outputStartMs: 500, inputStartMs: 2000 },
    { sourceStartMs: 7000, sourceEndMs: 8000, outputStartMs: 1000, inputStartMs: 4000 },
  ]);
});

test("a box covers the same part of the page in a picture of another shape", () => {
  const [box, video] = [
    { x: 0.25, y: 0.5, width: 0.25, height: 0.25 },
    { width: 800, height: 400 },
  ];
  expect(pixelsOf(box, video, { width: 1600, height: 800 })).toEqual({ x: 400, y: 400, width: 400, height: 200 });
  // The video shows this tab with bars of 200 pixels at its sides.
  expect(pixelsOf(box, video, { width: 400, height: 400 })).toEqual({ x: 0, y: 200, width: 200, height: 100 });
});

test("edits that show more take both ticks, and the first edit takes that of the images", () => {
  const box = { x: 0.25, y: 0.25, width: 0.25, height: 0.25 };
  const before = { kept: [span(1000, 3000), span(4000, 8000)], boxes: [box] };
  const lostBy = (change: object) => ticksLost(before, { ...before, ...change }, 9000);
  const showingMore = [
    { kept: undefined },
    { kept: [span(999, 3000)] },
    { kept: [span(2000, 5000)] },
    { boxes: [] },
    { boxes: [{ ...box, x: 0.26 }] },
    { boxes: [{ ...box, height: 0.2 }] },
  ];
  for (const change of showingMore) expect(lostBy(change)).toEqual({ videoTick: false, imagesTick: false });
  const showingNoMore = [{}, { kept: [span(4000, 5000), span(6000, 8000)] }, { boxes: [{ ...box, width: 0.5 }] }];
  for (const change of showingNoMore) expect(lostBy(change)).toEqual({});
  expect(ticksLost(NO_EDITS, before, 9000)).toEqual({ imagesTick: false });
  expect(ticksLost(NO_EDITS, NO_EDITS, 9000)).toEqual({});
});

test("tags are pairs, whose value may hold an equals sign", () => {
  expect(parseTags(" a = b=c ,, d=")).toEqual({ a: "b=c", d: "" });
  expect(() => parseTags("=b")).toThrow('The tag "=b"');
});
