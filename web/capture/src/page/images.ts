import { isWithin } from "./frames";
import type { PageContext } from "./options";
import { blockedBy } from "./replay";

const OF_A_PERSON = /avatar|profile|portrait|user-?(photo|pic|image)|upload|attachment/i;

/** What the page says of an image, on itself or on the element around it. */
function isCalledPersonal(image: HTMLImageElement): boolean {
  const names = [image, image.parentElement].flatMap((it) => [it?.getAttribute("class"), it?.id]);
  return OF_A_PERSON.test([image.alt, ...names].join(" "));
}

/** Gives a function that takes each `img` of the replay. It reports which file that shows, and at what size. */
export function reportImages(context: PageContext): (image: HTMLImageElement) => void {
  const [watched, blocked] = [new WeakSet<Element>(), blockedBy(context)];
  const report = (image: HTMLImageElement): void => {
    const { complete, currentSrc: url, naturalWidth: width, naturalHeight: height } = image;
    if (!complete || !width || url.startsWith("data:") || !image.isConnected || isWithin(image, blocked)) return;
    context.send("image", { url, width, height, isPersonal: isCalledPersonal(image) });
  };
  return (image) => {
    if (!watched.has(image)) image.addEventListener("load", () => report(image), { signal: context.signal });
    watched.add(image);
    // After the event that brings it.
    queueMicrotask(() => report(image));
  };
}
