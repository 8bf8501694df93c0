import { describe, expect, test, vi } from "vitest";
import { replayBlanks, videoBlanks } from "../src/model/blanks";
import { Clock } from "../src/model/clock";
import { outlineOf } from "../src/model/outline";
import { videoGaps, videoTimeOf } from "../src/model/video";
import { Viewing } from "../src/model/viewing";
import { type Work, runInSlices } from "../src/model/work";
import { activity, logged, recordingOf, snapshot } from "./events";

describe("the clock", () => {
  const playing = (settings: object = {}): Clock => {
    const clock = new Clock(10_000, 100);
    clock.setIdle([{ fromMs: 150, toMs: 8000 }]);
    clock.update({ playing: true, ...settings });
    return clock;
  };

  test.each([
    [{}, 200],
    [{ speed: 4 }, 500],
    [{ skipsIdle: true }, 8000],
    [{ waiting: true }, 100],
    [{ playing: false }, 100],
  ])("with %j, 100 ms take it from 100 to %i", (settings, atMs) => {
    const clock = playing(settings);
    clock.tick(100);
    expect(clock.state.atMs).toBe(atMs);
  });

  test("stops at the end, and then plays from the first frame", () => {
    const clock = playing();
    clock.tick(99_000);
    expect(clock.state).toMatchObject({ atMs: 10_000, playing: false });
    clock.toggle();
    expect(clock.state).toMatchObject({ atMs: 100, playing: true });
  });
});

describe("a moment", () => {
  const recording = recordingOf([snapshot(40), logged(500.5, "log", "one")]);

  test.each([
    [{}, { atMs: 40 }],
    [{ atMs: 1e9 }, { atMs: 60_000 }],
    [
      { atMs: 7, seq: 1 },
      { atMs: 500.5, seq: 1 },
    ],
    [{ atMs: 7, seq: 99 }, { atMs: 7 }],
  ])("%j opens at %j", (initial, moment) => {
    expect(new Viewing(recording, initial).moment()).toEqual(moment);
  });

  test("names no event once the playhead has left it", () => {
    const viewing = new Viewing(recording, { seq: 1 });
    viewing.clock.seek(900);
    expect(viewing.moment()).toEqual({ atMs: 900 });
  });
});

describe("the stage is blank", () => {
  test("before the first snapshot and after the cutoff", () => {
    const recording = recordingOf([snapshot(40)], { environment: { replayStoppedAtMs: 900 } });
    const blanks = replayBlanks(recording, outlineOf(recording));
    const titles = [39, 40, 900, 901].map((atMs) => blanks.at(atMs)?.title);
    expect(titles).toEqual(["Before the first snapshot", undefined, undefined, "DOM replay stopped"]);
  });

  test("from leaving a page until the next is recorded, unless that is at once", () => {
    const left = (atMs: number) => activity(atMs, { action: "document-unload" });
    const recording = recordingOf([snapshot(0), left(100), snapshot(400), left(1000), snapshot(9000), left(20_000)]);
    const blanks = replayBlanks(recording, outlineOf(recording));
    const times = [200, 1000, 1001, 8999, 9000, 60_000];
    expect(times.filter((atMs) => blanks.at(atMs))).toEqual([1001, 8999, 60_000]);
  });

  test("throughout a recording without a snapshot, for the reason that it states", () => {
    const recording = recordingOf([], { coverage: [{ channel: "replay", status: "unavailable", detail: "Trimmed." }] });
    expect(replayBlanks(recording, outlineOf(recording)).at(5)?.detail).toBe("The page was not recorded. Trimmed.");
  });

  test("between the segments of an edited video, and past its end", () => {
    const segments = [
      { sourceStartMs: 1000, sourceEndMs: 2000, outputStartMs: 0 },
      { sourceStartMs: 5000, sourceEndMs: 9000, outputStartMs: 1000 },
    ];
    const video = { assetId: "video", offsetMs: 0, segments };
    const times = [999, 1000, 2001, 5500, 7001].map((atMs) => videoTimeOf(video, atMs, 3000));
    expect(times).toEqual([undefined, 0, undefined, 1500, undefined]);
    expect(videoGaps(video, 10_000, 3000).map(Object.values)).toEqual([
      [0, 1000],
      [2000, 5000],
      [7000, 10_000],
    ]);
    expect(videoBlanks(video, 10_000, 3000).at(3000)?.detail).toBe("The video has no frame from 0:02.0 to 0:05.0.");
  });

  test("before a video that started late, and not before one that started early", () => {
    expect(videoGaps({ assetId: "video", offsetMs: -300 }, 1000, 5000)).toEqual([{ fromMs: 0, toMs: 300 }]);
    expect(videoTimeOf({ assetId: "video", offsetMs: 300 }, 0, 5000)).toBe(300);
  });
});

test("long work lets other tasks run, and can be abandoned", ({ onTestFinished }) => {
  vi.useFakeTimers();
  let steps = 0;
  vi.spyOn(performance, "now").mockImplementation(() => steps * 100);
  onTestFinished(() => void vi.useRealTimers());
  function* endless(): Work<void> {
    for (; ; steps++) yield;
  }
  const abandon = runInSlices(endless(), () => expect.unreachable());
  expect(steps).toBe(1);
  vi.runOnlyPendingTimers();
  expect(steps).toBe(2);
  abandon();
  expect(vi.getTimerCount()).toBe(0);
});
