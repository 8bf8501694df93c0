import { isFields } from "../json";
import { visitNodes } from "../nodes";
import { FULL_SNAPSHOT } from "../rrweb";
import { CanvasPictures } from "./canvas";
import type { Frames } from "./frames";
import { HostFilter } from "./host";
import { isCalledPersonal, reportImages } from "./images";
import { InlineImages } from "./inline";
import { LazyHeights } from "./lazy";
import type { PageContext, PageOptions } from "./options";
import { nodeOf, type ReplayFilter } from "./replay";

/** Drops what is not recorded, and starts to watch what rrweb does not see of the rest. */
export function replayFilter(context: PageContext, frames: Frames, { pictures }: PageOptions): ReplayFilter {
  const host = context.hostTag ? new HostFilter(context.hostTag) : undefined;
  const withFrames = { ...context, listen: frames.listen };
  const inline = new InlineImages(withFrames, pictures?.personalImages === true);
  const watchImage = reportImages(context, inline);
  const canvases = pictures?.canvas ? new CanvasPictures(context) : undefined;
  const heights = new LazyHeights(withFrames);
  return (event) => {
    if (!frames.strip(event) || host?.strip(event) === false) return false;
    const isSnapshot = event.type === FULL_SNAPSHOT;
    if (isSnapshot) inline.sendAgain();
    visitNodes(event, ({ id, tagName, attributes }) => {
      if (!isFields(attributes)) return;
      const element = nodeOf(Number(id)) as Element | null;
      inline.withhold(attributes, () => isCalledPersonal(element));
      if (!element) return;
      if (element.localName === "img" && (tagName || "src" in attributes)) watchImage(element as HTMLImageElement);
      if (tagName === "canvas") canvases?.add(element as HTMLCanvasElement);
      if (isSnapshot) heights.examine(element);
      else if (tagName || "style" in attributes) heights.renew(element);
    });
    return true;
  };
}
