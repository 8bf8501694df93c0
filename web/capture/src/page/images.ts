import { isWithin } from "./frames";
import type { InlineImages } from "./inline";
import type { PageContext } from "./options";
import { blockedBy } from "./replay";

const OF_A_PERSON = /avatar|profile|portrait|user-?(photo|pic|image)|upload|attachment/i;

/** What the page says of an image, on itself or on the element around it. */
export function isCalledPersonal(image: Element | null): boolean {
  const names = [image, image?.parentElement].flatMap((it) => [it?.getAttribute("class"), it?.id]);
  return OF_A_PERSON.test([image?.getAttribute("alt"), ...names].join(" "));
}

/** Gives a function that takes each `img` of the replay. It reports which file that shows, and at what size. */
export function reportImages(context: PageContext, inline: InlineImages): (image: HTMLImageElement) => void {
  const [watched, blocked] = [new WeakSet<Element>(), blockedBy(context)];
  const report = (image: HTMLImageElement): void => {
    const { complete, currentSrc, naturalWidth: width, naturalHeight: height } = image;
    if (!complete || !width || !image.isConnected || isWithin(image, blocked)) return;
    const url = currentSrc.startsWith("data:") ? inline.addressOf(currentSrc) : currentSrc;
    if (url) context.send("image", { url, width, height, isPersonal: isCalledPersonal(image) });
  };
  return (image) => {
    if (!watched.has(image)) image.addEventListener("load", () => report(image), { signal: context.signal });
    watched.add(image);
    // After the event that brings it.
    queueMicrotask(() => report(image));
  };
}
