import type { Clock } from "../model/clock";
import type { Store } from "../model/store";
import { pictureOf } from "../replay/picture";
import type { Frame } from "../types";
import type { Screen } from "./useScreen";

/** Why no frame can be taken at that time. */
export function frameObstacle(screen: Screen, hasVideo: boolean, atMs: number): string | undefined {
  const cover = screen.coverAt(atMs);
  if (cover) return `${cover.title}: there is no frame to take. ${cover.detail}`;
  // The server ties each frame of such a recording to a time in its video.
  const isInGap = hasVideo && screen.videoTimeAt(atMs) === undefined;
  return isInGap ? "Video gap: a frame of a video recording must be of a moment that the video has." : undefined;
}

function nextChange(store: Store<object>): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = store.subscribe(() => {
      unsubscribe();
      resolve();
    });
  });
}

function pngOf(source: CanvasImageSource, width: number, height: number): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The browser gave no canvas to draw the frame on.");
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(source, 0, 0, width, height);
  return canvas.convertToBlob({ type: "image/png" });
}

async function imageOf({ medium, video, replay }: Screen): Promise<Blob> {
  if (medium === "video") {
    if (!video.decoded) throw new Error("The video has no decoded frame.");
    return pngOf(video.decoded, video.decoded.videoWidth, video.decoded.videoHeight);
  }
  if (!replay.page?.document) throw new Error("The replay shows no page.");
  const { width, height } = replay.page.size;
  return pngOf(await pictureOf(replay.page.document), width, height);
}

/** Pauses, and waits for the stage to reach the playhead with its assets. */
export async function captureFrame(screen: Screen, clock: Clock, hasVideo: boolean): Promise<Frame> {
  clock.pause();
  const [{ library }, { picture }] = [screen.replay, screen.video];
  while (clock.state.waiting || library.state.isAsking || picture.state.isDue) {
    await nextChange(clock.state.waiting ? clock : library.state.isAsking ? library : picture);
    // The reader may have pressed Play meanwhile.
    clock.pause();
  }
  const { atMs } = clock.state;
  const obstacle = frameObstacle(screen, hasVideo, atMs);
  if (obstacle) throw new Error(obstacle);
  return { atMs, medium: screen.medium, videoTimeMs: screen.videoTimeAt(atMs), image: await imageOf(screen) };
}
