import { expect, test } from "vitest";
import { chooseScreenshots, type Moments } from "../src/run/screenshots";

const jpeg = Buffer.alloc(0);

/** Each still took 40 ms to draw. Gives the times, with a mark on those that have boxes. */
function chosen(framesAtMs: number[], stillsAtMs: number[], moments: Partial<Moments>) {
  return chooseScreenshots(
    framesAtMs.map((atMs) => ({ atMs, jpeg })),
    stillsAtMs.map((atMs) => ({ fromMs: atMs - 40, atMs, jpeg, boxes: [] })),
    { shiftsAtMs: [], stepsAtMs: [], pagesAtMs: [], endMs: 9000, ...moments },
  ).map(({ atMs, boxes }) => `${atMs}${boxes ? "+" : ""}`);
}

test("a still stands for a much later moment only if nothing was drawn in between", () => {
  expect(chosen([0], [100], { stepsAtMs: [5000] })).toEqual(["100+"]);
  expect(chosen([0, 2000], [100], { stepsAtMs: [5000] })).toEqual(["2000"]);
});

test("a still that was drawn during a shift shows neither side of it", () => {
  expect(chosen([0, 1010], [100, 1020, 1200], { shiftsAtMs: [1000] })).toEqual(["100+", "1200+"]);
});

test("a still of the last page is not the page before a shift", () => {
  const moments = { shiftsAtMs: [400], pagesAtMs: [200] };
  expect(chosen([0, 300, 410], [100, 600], moments)).toEqual(["300", "600+"]);
});

test("a run has a hundred at most, and the last is of its end", () => {
  const times = Array.from({ length: 500 }, (_, index) => index * 1000);
  const [stills, shiftsAtMs, stepsAtMs] = [100, 500, 900].map((lateMs) => times.map((atMs) => atMs + lateMs));
  const all = chosen(times, stills, { shiftsAtMs, stepsAtMs, endMs: 500_000 });
  expect([all.length > 60, all.length <= 100, all.at(-1)]).toEqual([true, true, "499100+"]);
});
