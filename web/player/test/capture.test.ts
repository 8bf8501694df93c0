import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Clock } from "../src/model/clock";
import { AssetLibrary } from "../src/replay/assets/library";
import { captureFrame } from "../src/stage/capture";
import { LONGEST_LAG_MS } from "../src/stage/PictureWatch";
import type { Screen } from "../src/stage/useScreen";
import { VideoDriver } from "../src/stage/VideoDriver";

/** A video whose seeks end, and whose pictures come, when the test says so. */
class SlowVideo extends EventTarget {
  readonly HAVE_METADATA = 1;
  readonly HAVE_CURRENT_DATA = 2;
  readonly readyState = 4;
  readonly videoWidth = 320;
  paused = true;
  seeking = false;
  picture = "none";
  private seconds = 0;
  private readonly requests = new Set<() => void>();

  get currentTime(): number {
    return this.seconds;
  }
  set currentTime(seconds: number) {
    [this.seconds, this.seeking] = [seconds, true];
  }
  pause = () => (this.paused = true);
  play = async () => (this.paused = false);
  requestVideoFrameCallback = (request: () => void) => (this.requests.add(request), request);
  cancelVideoFrameCallback = (request: () => void) => this.requests.delete(request);

  endSeek(): void {
    this.seeking = false;
    this.dispatchEvent(new Event("seeked"));
  }

  present(picture: string): void {
    this.picture = picture;
    const requests = [...this.requests];
    this.requests.clear();
    requests.forEach((request) => request());
  }
}

/** Its image is the name of the picture that was drawn. */
class NamingCanvas {
  private drawn = "";
  getContext = () => ({ fillRect: () => undefined, drawImage: (video: SlowVideo) => (this.drawn = video.picture) });
  convertToBlob = async () => this.drawn;
}

function stage() {
  const [clock, element, saved] = [new Clock(10_000, 0), new SlowVideo(), vi.fn()];
  const video = new VideoDriver(clock, { assetId: "", offsetMs: 0 });
  const detach = video.attach(element as unknown as HTMLVideoElement, 10_000);
  const screen = {
    medium: "video",
    replay: { library: new AssetLibrary(undefined, () => {}) },
    video,
    coverAt: () => undefined,
    videoTimeAt: (atMs: number) => atMs,
  };
  const save = () => void captureFrame(screen as unknown as Screen, clock, true).then(saved, saved);
  const savedAfter = async (ms: number) => (await vi.advanceTimersByTimeAsync(ms), saved.mock.lastCall?.[0]);
  return { clock, element, detach, save, savedAfter };
}

beforeEach(() => void vi.useFakeTimers().stubGlobal("OffscreenCanvas", NamingCanvas));
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test("a frame waits for the video's first picture", async () => {
  const { element, save, savedAfter } = stage();
  save();
  expect(await savedAfter(100)).toBeUndefined();
  element.present("first");
  expect(await savedAfter(0)).toMatchObject({ atMs: 0, image: "first" });
});

test.each(["before", "after"])("a frame has the picture that comes %s the end of a slow seek", async (order) => {
  const { clock, element, save, savedAfter } = stage();
  element.present("old");
  clock.seek(2000);
  save();
  expect(await savedAfter(5 * LONGEST_LAG_MS)).toBeUndefined();
  const steps = [() => element.present("new"), () => element.endSeek()];
  for (const step of order === "before" ? steps : steps.reverse()) {
    expect(await savedAfter(100)).toBeUndefined();
    step();
  }
  expect(await savedAfter(0)).toMatchObject({ atMs: 2000, image: "new" });
});

test.each([
  ["playing", (clock: Clock) => clock.toggle()],
  ["an earlier seek", (clock: Clock) => clock.seek(1000)],
])("a late picture from %s is not taken for the playhead's", async (_, start) => {
  const { clock, element, save, savedAfter } = stage();
  element.present("old");
  start(clock);
  clock.seek(2000);
  save();
  element.present("late");
  element.endSeek();
  expect(await savedAfter(100)).toBeUndefined();
  element.present("new");
  expect(await savedAfter(LONGEST_LAG_MS)).toMatchObject({ atMs: 2000, image: "new" });
});

test("a frame is taken although the seek presents no new picture", async () => {
  const { clock, element, save, savedAfter } = stage();
  element.present("same");
  clock.seek(10);
  save();
  element.endSeek();
  expect(await savedAfter(LONGEST_LAG_MS)).toMatchObject({ atMs: 10, image: "same" });
});

test("the wait ends when the video leaves the stage", async () => {
  const { clock, detach, save, savedAfter } = stage();
  clock.seek(2000);
  save();
  detach();
  expect(await savedAfter(0)).toEqual(new Error("The video has no decoded frame."));
});
