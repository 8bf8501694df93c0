// An image in a `data:` URL is part of the markup, and a visitor's own file often gets there as a preview.

import { digestOf } from "../boxes/digest";
import { type Fields, isFields } from "../json";
import type { PageContext } from "./options";

const INLINE_IMAGE = /data:image\/[\w.+-]+;base64,[a-z\d+/=]+/gi;
/** Bundlers inline a site's own files up to 10,000 bytes. */
const LONGEST_OF_A_BUILD = 13_400;

/** Takes the inline images that may be personal out of the replay. Each gets an address, as any other asset has. */
export class InlineImages {
  /** By the image's digest. The first verdict stands, unless the page later calls the image personal. */
  private readonly isWithheld = new Map<number, boolean>();
  private readonly sent = new Set<string>();
  private hasGivenFile = false;

  constructor(
    private readonly context: PageContext,
    private readonly sendsContent: boolean,
  ) {
    const note = (files: FileList | null | undefined): void => void (this.hasGivenFile ||= Boolean(files?.length));
    for (const name of ["input", "change"] as const)
      context.listen(name, (event) => note((event.composedPath()[0] as HTMLInputElement).files));
    context.listen("drop", ({ dataTransfer }) => note(dataTransfer?.files));
    context.listen("paste", ({ clipboardData }) => note(clipboardData?.files));
  }

  /** Changes an element's recorded attributes in place. A stylesheet keeps its images. */
  withhold(attributes: Fields, isCalledPersonal: () => boolean): void {
    for (const name in attributes) {
      const value = attributes[name];
      if (isFields(value) || Array.isArray(value)) this.withhold(value as Fields, isCalledPersonal);
      else if (typeof value === "string" && name !== "_cssText" && value.includes("data:image/"))
        attributes[name] = value.replace(INLINE_IMAGE, (image) => this.standIn(image, isCalledPersonal()) ?? image);
    }
  }

  /** Absent for an image that the replay has inline. */
  addressOf(image: string): string | undefined {
    return this.addressByDigest(digestOf(image));
  }

  /** For a new snapshot, since the host takes nothing during a pause. */
  sendAgain(): void {
    this.sent.clear();
  }

  private addressByDigest(digest: number): string | undefined {
    return this.isWithheld.get(digest) ? `blob:${location.origin}/inline-${digest.toString(36)}` : undefined;
  }

  private standIn(image: string, isCalledPersonal: boolean): string | undefined {
    const digest = digestOf(image);
    const isDoubtful = this.isWithheld.get(digest) ?? (this.hasGivenFile || image.length > LONGEST_OF_A_BUILD);
    this.isWithheld.set(digest, isCalledPersonal || isDoubtful);
    const url = this.addressByDigest(digest);
    if (url && this.sendsContent && !this.sent.has(url)) {
      this.sent.add(url);
      // After the event that names it.
      queueMicrotask(() => this.context.send("inline-image", { url, dataUrl: image }));
    }
    return url;
  }
}
