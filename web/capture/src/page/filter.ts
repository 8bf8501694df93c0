import { visitNodes } from "../nodes";
import { CanvasPictures } from "./canvas";
import type { Frames } from "./frames";
import { HostFilter } from "./host";
import { reportImages } from "./images";
import type { PageContext } from "./options";
import { nodeOf, type ReplayFilter } from "./replay";

/** Drops what is not recorded, and starts to watch the images and canvases of the rest. */
export function replayFilter(context: PageContext, frames: Frames, recordsCanvas: boolean): ReplayFilter {
  const host = context.hostTag ? new HostFilter(context.hostTag) : undefined;
  const watchImage = reportImages(context);
  const canvases = recordsCanvas ? new CanvasPictures(context) : undefined;
  return (event) => {
    if (!frames.strip(event) || host?.strip(event) === false) return false;
    visitNodes(event, ({ id, tagName }) => {
      if (tagName === "img") watchImage(nodeOf(Number(id)) as HTMLImageElement);
      if (tagName === "canvas") canvases?.add(nodeOf(Number(id)) as HTMLCanvasElement);
    });
    return true;
  };
}
