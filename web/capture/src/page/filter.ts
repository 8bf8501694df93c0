import { isFields } from "../json";
import { visitNodes } from "../nodes";
import { FULL_SNAPSHOT } from "../rrweb";
import { CanvasPictures } from "./canvas";
import type { Frames } from "./frames";
import { HostFilter } from "./host";
import { isCalledPersonal, reportImages } from "./images";
import { InlineImages } from "./inline";
import type { PageContext, PageOptions } from "./options";
import { nodeOf, type ReplayFilter } from "./replay";

/** Drops what is not recorded, and starts to watch the images and canvases of the rest. */
export function replayFilter(context: PageContext, frames: Frames, { pictures }: PageOptions): ReplayFilter {
  const host = context.hostTag ? new HostFilter(context.hostTag) : undefined;
  const inline = new InlineImages({ ...context, listen: frames.listen }, pictures?.personalImages === true);
  const watchImage = reportImages(context, inline);
  const canvases = pictures?.canvas ? new CanvasPictures(context) : undefined;
  return (event) => {
    if (!frames.strip(event) || host?.strip(event) === false) return false;
    if (event.type === FULL_SNAPSHOT) inline.sendAgain();
    visitNodes(event, ({ id, tagName, attributes }) => {
      if (!isFields(attributes)) return;
      const element = nodeOf(Number(id)) as Element | null;
      inline.withhold(attributes, () => isCalledPersonal(element));
      if (element?.localName === "img" && (tagName || "src" in attributes)) watchImage(element as HTMLImageElement);
      if (element && tagName === "canvas") canvases?.add(element as HTMLCanvasElement);
    });
    return true;
  };
}
